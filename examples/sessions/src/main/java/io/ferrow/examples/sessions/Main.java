package io.ferrow.examples.sessions;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/** Finds sessions in the same clicks, in Rust and in Java. */
public final class Main {
  private static final int CLICKS = 10_000;

  private Main() {}

  public static void main(String[] args) throws Exception {
    List<String> rust = run(Sessions.inRust(Sessions.rustFunction(), clicks()));
    if (rust.isEmpty() || !rust.equals(run(Sessions.inJava(clicks())))) {
      throw new IllegalStateException("sessions: Rust and its Java twin differ.");
    }
    long late = rust.stream().filter(line -> line.startsWith("late")).count();
    System.out.printf(
        "sessions: Rust and its Java twin agree on all %d sessions and %d late clicks.%n",
        rust.size() - late, late);
  }

  private static DataStream<Row> clicks() {
    Configuration onLoopback =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    return Clicks.of(
        StreamExecutionEnvironment.createLocalEnvironment(2, onLoopback)
            .fromSequence(1, CLICKS)
            .setParallelism(1));
  }

  /** Sorted, since the subtasks run side by side. */
  private static List<String> run(DataStream<String> lines) throws Exception {
    return lines.executeAndCollect(2 * CLICKS).stream().sorted().collect(Collectors.toList());
  }
}
