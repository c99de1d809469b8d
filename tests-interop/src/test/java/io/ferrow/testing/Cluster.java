package io.ferrow.testing;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.CloseableIterator;

/** A real Flink cluster on loopback, with one TaskManager. */
public final class Cluster {
  private static final String LOOPBACK = "127.0.0.1";

  private Cluster() {}

  /** For a class that sets its cluster up or breaks it. The others use {@link SharedCluster}. */
  public static MiniClusterExtension start(Configuration configuration) {
    return new MiniClusterExtension(onLoopback(configuration));
  }

  static MiniClusterResourceConfiguration onLoopback(Configuration configuration) {
    configuration
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    return new MiniClusterResourceConfiguration.Builder()
        .setConfiguration(configuration)
        .setNumberSlotsPerTaskManager(4)
        .build();
  }

  public static StreamExecutionEnvironment environment() {
    return StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(1);
  }

  /**
   * Gives a source a task of its own, for a job that is to fail. If a source's task fails while its
   * coordinator sends it an event, Flink may report the lost event instead of the cause.
   */
  public static <T> DataStream<T> apart(DataStreamSource<T> source) {
    return source.disableChaining();
  }

  @SuppressWarnings("try")
  public static <T> List<T> collect(DataStream<T> stream) throws Exception {
    List<T> values = new ArrayList<>();
    try (CloseableIterator<T> results = stream.executeAndCollect()) {
      results.forEachRemaining(values::add);
    }
    return values;
  }
}
