package io.ferrow.internal.restore;

import io.ferrow.internal.operator.Attachment;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;

/** The job that is checked, with the ids by which Flink pairs its operators with their state. */
final class Job {
  static final String HEAP = "hashmap";
  static final String ROCKSDB = "rocksdb";

  /** Starting one could write to, or abort the transactions of, the job that is in production. */
  private static final Pattern WRITES_OUT = Pattern.compile("(?i)sink|connector|commit");

  final StreamExecutionEnvironment env;

  /** The name of its state backend, or null if it leaves that to the cluster. */
  final String backend;

  private final Map<OperatorID, StreamNode> nodes;
  private final Map<Integer, TypeInformation<?>> outputTypes = new HashMap<>();
  private final Map<OperatorID, JobVertex> vertices = new HashMap<>();

  Job(StreamExecutionEnvironment env) {
    this.env = env;
    StreamGraph graph = env.getStreamGraph(false);
    for (Transformation<?> step : stepsOf(env)) {
      StreamNode node = graph.getStreamNode(step.getId());
      if (node != null && node.getTypeSerializerOut() != null) {
        outputTypes.put(step.getId(), step.getOutputType());
      }
    }
    backend = backendOf(graph, env.getConfiguration());
    nodes = nodesOf(graph);
    for (JobVertex vertex : graph.getJobGraph().getVertices()) {
      for (OperatorIDPair ids : vertex.getOperatorIDs()) {
        vertices.put(ids.getGeneratedOperatorID(), vertex);
        ids.getUserDefinedOperatorID()
            .ifPresent(
                id -> {
                  vertices.put(id, vertex);
                  nodes.put(id, nodes.get(ids.getGeneratedOperatorID()));
                });
      }
    }
  }

  /** Each step once. The environment may list only the last of a Table's. */
  private static Collection<Transformation<?>> stepsOf(StreamExecutionEnvironment env) {
    Map<Integer, Transformation<?>> found = new HashMap<>();
    Deque<Transformation<?>> left = new ArrayDeque<>(env.getTransformations());
    while (!left.isEmpty()) {
      Transformation<?> step = left.pop();
      if (found.putIfAbsent(step.getId(), step) == null) {
        left.addAll(step.getInputs());
      }
    }
    return found.values();
  }

  /** By the ids that Flink generates for them. */
  static Map<OperatorID, StreamNode> nodesOf(StreamGraph graph) {
    Map<OperatorID, StreamNode> nodes = new HashMap<>();
    new StreamGraphHasherV2()
        .traverseStreamGraphAndGenerateHashes(graph)
        .forEach((node, hash) -> nodes.put(new OperatorID(hash), graph.getStreamNode(node)));
    return nodes;
  }

  private static String backendOf(StreamGraph graph, ReadableConfig configuration) {
    String named =
        graph.getStateBackend() != null
            ? graph.getStateBackend().getClass().getSimpleName()
            : configuration.getOptional(StateBackendOptions.STATE_BACKEND).orElse(null);
    if (named == null) {
      return null;
    }
    String lower = named.toLowerCase(Locale.ROOT);
    return Stream.of(ROCKSDB, "forst").filter(lower::contains).findFirst().orElse(HEAP);
  }

  /** Null if it has no such operator. */
  StreamNode node(OperatorID id) {
    return nodes.get(id);
  }

  /** Null for an operator that Flink has added. */
  TypeInformation<?> outputType(StreamNode node) {
    return outputTypes.get(node.getId());
  }

  static String label(StreamNode node) {
    return Objects.requireNonNullElse(node.getTransformationUID(), node.getOperatorName());
  }

  static boolean isRust(StreamNode node) {
    return node.getOperatorFactory() instanceof SimpleOperatorFactory
        && Attachment.isRust(((SimpleOperatorFactory<?>) node.getOperatorFactory()).getOperator());
  }

  static boolean isConnector(StreamNode node) {
    if (node.getInEdges().isEmpty()) {
      return true;
    }
    Class<?> operator = node.getOperatorFactory().getStreamOperatorClass(Snapshot.loader());
    // A keyed operator of such a name, with outputs, only prepares a sink's records.
    boolean prepares = node.getStateKeySerializer() != null && !node.getOutEdges().isEmpty();
    return !prepares && WRITES_OUT.matcher(operator.getName()).find();
  }

  /** A {@code Source} has a coordinator, and a {@code SourceFunction} has none. */
  static boolean isOtherSortOfSource(StreamNode node, OperatorState saved) {
    return node.getInEdges().isEmpty()
        && node.getOperatorFactory() instanceof SourceOperatorFactory
            != (saved.getCoordinatorState() != null);
  }

  /** Why Flink cannot deal the saved key groups out to the operator's subtasks, if it cannot. */
  Optional<String> parallelismProblem(OperatorState saved) {
    JobVertex vertex = vertices.get(saved.getOperatorID());
    int most = saved.getMaxParallelism();
    if (vertex.getMaxParallelism() > 0 && vertex.getMaxParallelism() != most) {
      return Optional.of(
          String.format(
              "Its maximum parallelism was %d, and is now %d. Set it to %1$d.",
              most, vertex.getMaxParallelism()));
    }
    return Optional.of(vertex.getParallelism())
        .filter(parallelism -> parallelism > most)
        .map(
            parallelism ->
                String.format(
                    "Its parallelism of %d is past the saved maximum of %d.", parallelism, most));
  }
}
