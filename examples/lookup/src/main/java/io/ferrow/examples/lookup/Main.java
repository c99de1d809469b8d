package io.ferrow.examples.lookup;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/** Enriches orders over HTTP: in Rust under JNI, in Rust in a sidecar, and in Java. */
public final class Main {
  private static final int ORDERS = 1000;
  private static final int CONCURRENCY = 50;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private Main() {}

  public static void main(String[] args) throws Exception {
    try (Directory directory = new Directory()) {
      RustFunction locate =
          RustLibrary.fromResource("lookup")
              .function("locate")
              .withParameter("url", directory.url())
              .withConcurrency(CONCURRENCY)
              .withCallTimeout(TIMEOUT);
      List<Row> java =
          run(
              AsyncDataStream.orderedWait(
                      orders(),
                      new JavaTwin(directory.url()),
                      TIMEOUT.toMillis(),
                      TimeUnit.MILLISECONDS,
                      CONCURRENCY)
                  .returns(JavaTwin.LOCATED));
      for (RustFunction hosted : List.of(locate, locate.inSidecar())) {
        if (java.size() != ORDERS || !run(hosted.applyTo(orders())).equals(java)) {
          throw new IllegalStateException("lookup: Rust and its Java twin differ.");
        }
      }
      System.out.println(
          "lookup: Rust, under JNI and in a sidecar, and its Java twin agree on all "
              + ORDERS
              + " orders, in order.");
    }
  }

  private static DataStream<Row> orders() {
    Configuration onLoopback =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    return StreamExecutionEnvironment.createLocalEnvironment(1, onLoopback)
        .fromSequence(1, ORDERS)
        .map(
            id -> Row.of(id, (int) (id * 37 % 100)),
            Types.ROW_NAMED(new String[] {"id", "customer"}, Types.LONG, Types.INT));
  }

  /** One more than is expected, so that a duplicate would show. */
  private static List<Row> run(DataStream<Row> results) throws Exception {
    return results.executeAndCollect(ORDERS + 1);
  }
}
