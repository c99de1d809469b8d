package io.ferrow.state;

import static io.ferrow.testing.Eventually.eventually;

import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A job that may start from a savepoint and end in one. Only one runs at a time. */
final class Run {
  private static final Queue<String> LINES = new ConcurrentLinkedQueue<>();

  private final JobClient client;
  private final CompletableFuture<?> result;

  /** Takes the savepoint to restore, or null. */
  Run(DataStream<String> lines, Path savepoint) throws Exception {
    LINES.clear();
    FlatMapFunction<String, Long> keep = (line, out) -> LINES.add(line);
    lines.flatMap(keep, Types.LONG).sinkTo(new DiscardingSink<>());
    StreamGraph graph = lines.getExecutionEnvironment().getStreamGraph();
    if (savepoint != null) {
      graph.setSavepointRestoreSettings(
          SavepointRestoreSettings.forPath(savepoint.toUri().toString(), false));
    }
    client = lines.getExecutionEnvironment().executeAsync(graph);
    result = client.getJobExecutionResult();
  }

  static StreamExecutionEnvironment environment(String backend, int parallelism) {
    Configuration configuration =
        new Configuration()
            .set(StateBackendOptions.STATE_BACKEND, backend)
            .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    return StreamExecutionEnvironment.getExecutionEnvironment(configuration)
        .setParallelism(parallelism);
  }

  /** Once there are this many lines, stops the job with a savepoint under {@code folder}. */
  Path stop(int lines, Path folder) throws Exception {
    String target = folder.toUri().toString();
    return snapshot(
        lines, () -> client.stopWithSavepoint(false, target, SavepointFormatType.CANONICAL));
  }

  /** The same, but it first fires every event-time timer. */
  Path drain(int lines, Path folder) throws Exception {
    String target = folder.toUri().toString();
    return snapshot(
        lines, () -> client.stopWithSavepoint(true, target, SavepointFormatType.CANONICAL));
  }

  /** Once there are this many lines, takes a savepoint and lets the job go on. */
  Path savepoint(int lines, Path folder) throws Exception {
    String target = folder.toUri().toString();
    return snapshot(lines, () -> client.triggerSavepoint(target, SavepointFormatType.CANONICAL));
  }

  /** Waits until every task has restored its state. */
  void awaitTasks(MiniCluster cluster) throws Exception {
    CommonTestUtils.waitForAllTaskRunning(cluster, client.getJobID(), false);
  }

  /** Waits until the lines so far are as wanted. */
  void await(Predicate<Collection<String>> isWanted) throws Exception {
    eventually("the job has given its lines", () -> isWanted.test(LINES) || result.isDone());
    result.getNow(null);
  }

  /** Once there are this many lines, takes a checkpoint. */
  Path checkpoint(int lines, MiniCluster cluster) throws Exception {
    return snapshot(lines, () -> cluster.triggerCheckpoint(client.getJobID()));
  }

  private Path snapshot(int lines, Supplier<CompletableFuture<String>> trigger) throws Exception {
    await(given -> given.size() >= lines);
    CompletableFuture<String> uri;
    // It is refused until every task runs.
    do {
      uri = trigger.get();
    } while (uri.handle((path, refusal) -> refusal != null).get() && !result.isDone());
    return Path.of(URI.create(uri.get()));
  }

  /** Cancels the job, and gives its lines. */
  List<String> cancel() throws Exception {
    client.cancel().get();
    result.exceptionally(cancelled -> null).get();
    return List.copyOf(LINES);
  }

  /** Waits for the end of the job, and gives its lines. */
  List<String> lines() throws Exception {
    result.get();
    return List.copyOf(LINES);
  }
}
