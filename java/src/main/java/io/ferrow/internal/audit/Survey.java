package io.ferrow.internal.audit;

import static java.util.stream.Collectors.toList;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.ferrow.internal.operator.FieldKey;
import io.ferrow.internal.operator.PackKey;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.Descriptions;
import io.ferrow.internal.types.FlinkTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.KeyedBroadcastStateTransformation;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.ReduceTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;

/** A job's operators and edges, with what is wrong with each, before any is fused or chained. */
public final class Survey {
  /** A flaw of an edge, or with no edge of an operator's key. */
  static final class Finding {
    final Transformation<?> operator;
    final Edge edge;
    final Flaw flaw;

    /** Where to mend it. */
    final String origin;

    private Finding(Transformation<?> operator, Edge edge, Flaw flaw, String origin) {
      this.operator = operator;
      this.edge = edge;
      this.flaw = flaw;
      this.origin = origin;
    }
  }

  /** Flink numbers steps as they are made, so each comes after its inputs. */
  final SortedMap<Transformation<?>, List<Edge>> inputs =
      new TreeMap<>(Comparator.comparingInt(Transformation::getId));

  final List<Finding> findings = new ArrayList<>();

  private final boolean forcesKryo;

  /** For each operator that keeps its input's type, the first finding of each problem in that. */
  private final Map<Transformation<?>, Map<String, Finding>> passedOn = new HashMap<>();

  public Survey(List<Transformation<?>> steps, boolean forcesKryo) {
    this.forcesKryo = forcesKryo;
    Deque<Transformation<?>> left = new ArrayDeque<>(steps);
    while (!left.isEmpty()) {
      Transformation<?> step = left.pop();
      if (Edge.isOperator(step) && !inputs.containsKey(step)) {
        inputs.put(step, Edge.into(step));
        inputs.get(step).forEach(edge -> left.push(edge.from));
      }
    }
    inputs.forEach(
        (operator, edges) -> {
          checkArgument(
              edges.stream().allMatch(edge -> edge.from.getId() < operator.getId()),
              "PyFlink has fused this job's operators. Audit it before get_execution_plan");
          edges.forEach(edge -> addEdge(operator, edge));
          addKeys(operator);
        });
    // They may yet be collected, or made a Table.
    inputs.keySet().stream()
        .filter(this::isUnread)
        .forEach(operator -> addEdge(operator, Edge.through(operator, null).get(0)));
  }

  private boolean isUnread(Transformation<?> operator) {
    boolean isSink =
        operator instanceof SinkTransformation || operator instanceof LegacySinkTransformation;
    return !isSink
        && inputs.values().stream().flatMap(List::stream).noneMatch(edge -> edge.from == operator);
  }

  private void addEdge(Transformation<?> operator, Edge edge) {
    // A side output's type is its tag's, whatever the operator reads.
    Map<String, Finding> earlier =
        edge.side == null ? passedOn.getOrDefault(edge.from, Map.of()) : Map.of();
    for (Flaw flaw : Flaw.of(edge.type, edge.place(), forcesKryo)) {
      Finding first = earlier.get(flaw.problem);
      Finding finding =
          first == null
              ? new Finding(operator, edge, flaw, nameOf(edge.from))
              : new Finding(operator, edge, flaw.from(first.flaw), first.origin);
      findings.add(finding);
      if (edge.to != null && keepsType(operator)) {
        passedOn
            .computeIfAbsent(operator, key -> new HashMap<>())
            .putIfAbsent(flaw.problem, finding);
      }
    }
    edge.inUnion.forEach(flaw -> findings.add(new Finding(operator, edge, flaw, "union")));
  }

  /** A filter or a reduce is given its input's very type. A map finds its own, or loses it. */
  private static boolean keepsType(Transformation<?> operator) {
    TypeInformation<?> type = operator.getOutputType();
    if (FlinkTypes.tagOf(type) == Tag.PICKLED) {
      return PyFlinkSteps.keepsType(operator);
    }
    return operator.getInputs().stream().anyMatch(input -> input.getOutputType() == type);
  }

  private void addKeys(Transformation<?> operator) {
    List<TypeTree> inPython = PyFlinkSteps.keysOf(operator);
    TypeInformation<?> inJava = keyOf(operator);
    if (inPython.isEmpty() && inJava != null) {
      addKey(operator, Descriptions.describeSerialized(inJava), "keyBy");
    } else if (!PyFlinkSteps.choosesOwnKey(operator)) {
      inPython.forEach(key -> addKey(operator, key, "key_by"));
    }
  }

  private void addKey(Transformation<?> operator, TypeTree key, String origin) {
    Flaw.of(key, Flaw.Place.KEY, forcesKryo)
        .forEach(flaw -> findings.add(new Finding(operator, null, flaw, origin)));
  }

  /** Operators that share a name are numbered in the order that they were added. */
  String nameOf(Transformation<?> operator) {
    String name = operator.getName();
    List<Transformation<?>> namesakes =
        inputs.keySet().stream().filter(it -> it.getName().equals(name)).collect(toList());
    return namesakes.size() > 1 ? name + " #" + (namesakes.indexOf(operator) + 1) : name;
  }

  public boolean isClean() {
    return findings.isEmpty();
  }

  /** Null unless the operator is keyed. These classes share no interface. */
  private static TypeInformation<?> keyOf(Transformation<?> operator) {
    if (operator instanceof OneInputTransformation) {
      OneInputTransformation<?, ?> step = (OneInputTransformation<?, ?>) operator;
      // Such a key has no faults but those of its stream.
      Object selector = step.getStateKeySelector();
      return selector instanceof FieldKey || selector instanceof PackKey
          ? null
          : step.getStateKeyType();
    } else if (operator instanceof TwoInputTransformation) {
      return ((TwoInputTransformation<?, ?, ?>) operator).getStateKeyType();
    } else if (operator instanceof ReduceTransformation) {
      return ((ReduceTransformation<?, ?>) operator).getKeyTypeInfo();
    } else if (operator instanceof LegacySinkTransformation) {
      return ((LegacySinkTransformation<?>) operator).getStateKeyType();
    } else if (operator instanceof KeyedBroadcastStateTransformation) {
      return ((KeyedBroadcastStateTransformation<?, ?, ?, ?>) operator).getStateKeyType();
    } else if (operator instanceof KeyedMultipleInputTransformation) {
      return ((KeyedMultipleInputTransformation<?>) operator).getStateKeyType();
    }
    return null;
  }
}
