package io.ferrow.internal.audit;

import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.types.Descriptions;
import io.ferrow.internal.types.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;

/** A stream from one operator to another, past the steps that are no operators. */
final class Edge {
  final Transformation<?> from;

  /** Null for results that nothing reads yet. */
  final Transformation<?> to;

  /** The id of the side output that it is, or null. */
  final String side;

  final TypeTree type;

  /** What a union on the way makes of its fields. */
  final List<Flaw> inUnion = new ArrayList<>();

  private Edge(Transformation<?> from, Transformation<?> to, String side, TypeTree type) {
    this.from = from;
    this.to = to;
    this.side = side;
    this.type = type;
  }

  static boolean isOperator(Transformation<?> step) {
    return !(step instanceof PartitionTransformation
        || step instanceof UnionTransformation
        || step instanceof SideOutputTransformation
        || PyFlinkSteps.isWrapper(step));
  }

  Flaw.Place place() {
    if (side != null) {
      return Flaw.Place.SIDE_OUTPUT;
    }
    return from.getInputs().isEmpty() ? Flaw.Place.SOURCE : Flaw.Place.OUTPUT;
  }

  static List<Edge> into(Transformation<?> operator) {
    List<Edge> edges = new ArrayList<>();
    operator.getInputs().forEach(input -> edges.addAll(through(input, operator)));
    return edges;
  }

  static List<Edge> through(Transformation<?> step, Transformation<?> to) {
    TypeTree type = Descriptions.describeSerialized(FlinkTypes.contentOf(step.getOutputType()));
    if (step instanceof SideOutputTransformation) {
      String id = ((SideOutputTransformation<?>) step).getOutputTag().getId();
      return List.of(new Edge(step.getInputs().get(0), to, id, type));
    }
    if (isOperator(step)) {
      return List.of(new Edge(step, to, null, type));
    }
    List<Edge> edges = new ArrayList<>();
    step.getInputs().forEach(input -> edges.addAll(through(input, to)));
    if (step instanceof UnionTransformation) {
      // The outermost union has the last word.
      for (Edge edge : edges) {
        edge.inUnion.clear();
        edge.inUnion.addAll(Flaw.inUnion(edge.type, type, ""));
      }
    }
    return edges;
  }
}
