package io.ferrow.bench;

import static org.apache.flink.util.Preconditions.checkState;

import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.checkpoint.AbstractCheckpointStats;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/**
 * Times the synchronous part of a {@link StateJob}'s checkpoints, as Flink reports it: {@code
 * CheckpointRun BACKEND SIDE} prints the median and the 99th percentile in milliseconds.
 */
final class CheckpointRun {
  private static final int KEYS = 100_000;
  private static final int WARM_UP = 10;
  private static final int TIMED = 100;

  /** Long enough for Rust to change nearly every key. */
  private static final long PAUSE_MILLIS = 400;

  private CheckpointRun() {}

  static void report() throws Exception {
    System.out.printf("%n%-20s %9s %9s%n", "synchronous part", "p50, ms", "p99, ms");
    for (String backend : List.of("hashmap", "rocksdb")) {
      for (Side side : List.of(Side.JAVA, Side.RUST)) {
        String[] millis =
            Jvm.output(Jvm.command(CheckpointRun.class, backend, side.name())).split(" ");
        System.out.printf("%-20s %9s %9s%n", backend + " " + side, millis[0], millis[1]);
      }
    }
  }

  @SuppressWarnings("try")
  public static void main(String[] args) throws Exception {
    Feed feed = Feed.ofPasses(Long.MAX_VALUE / Feed.PASS);
    feed.env
        .enableCheckpointing(PAUSE_MILLIS)
        .getCheckpointConfig()
        .setMinPauseBetweenCheckpoints(PAUSE_MILLIS);
    Embedded.observe(
        new StateJob(args[0], KEYS).build(Side.valueOf(args[1]), feed), Embedded::keep);
    JobGraph job = feed.env.getStreamGraph().getJobGraph();
    Configuration options =
        Embedded.configuration().set(WebOptions.CHECKPOINTS_HISTORY_SIZE, 2 * TIMED);
    try (MiniCluster cluster =
        new MiniCluster(new MiniClusterConfiguration.Builder().setConfiguration(options).build())) {
      cluster.start();
      cluster.submitJob(job).get();
      long[] millis = {};
      while (millis.length < TIMED) {
        Thread.sleep(5000);
        var graph = cluster.getExecutionGraph(job.getJobID()).get();
        checkState(
            !graph.getState().isTerminalState(), "The job has ended: %s", graph.getFailureInfo());
        millis =
            graph.getCheckpointStatsSnapshot().getHistory().getCheckpoints().stream()
                .filter(each -> each.getStatus().isCompleted() && each.getCheckpointId() > WARM_UP)
                .limit(TIMED)
                .mapToLong(CheckpointRun::synchronousMillis)
                .sorted()
                .toArray();
      }
      System.out.println(millis[TIMED / 2 - 1] + " " + millis[TIMED * 99 / 100 - 1]);
    }
  }

  private static long synchronousMillis(AbstractCheckpointStats checkpoint) {
    return checkpoint.getAllTaskStateStats().stream()
        .mapToLong(task -> task.getSummaryStats().getSyncCheckpointDurationStats().getMaximum())
        .max()
        .orElseThrow();
  }
}
