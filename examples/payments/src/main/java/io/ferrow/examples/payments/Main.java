package io.ferrow.examples.payments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ferrow.RustLibrary;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.types.Row;

/** Totals the same payments, in Rust and in Java. */
public final class Main {
  static final Duration OUT_OF_ORDERNESS = Duration.ofSeconds(2);
  static final TumblingEventTimeWindows WINDOWS =
      TumblingEventTimeWindows.of(Duration.ofSeconds(10));

  private static final int PAYMENTS = 50_000;
  private static final List<String> CURRENCIES = List.of("EUR", "GBP", "USD");

  private Main() {}

  public static void main(String[] args) throws Exception {
    List<String> rust = run(inRust(messages()));
    if (rust.isEmpty() || !rust.equals(run(JavaTwin.reports(messages())))) {
      throw new IllegalStateException("payments: Rust and its Java twin differ.");
    }
    System.out.printf("payments: Rust and its Java twin agree on all %d reports.%n", rust.size());
  }

  private static DataStream<Row> inRust(DataStream<byte[]> messages) {
    RustLibrary lib = RustLibrary.fromResource("payments");
    return lib.function("parse")
        .withTimestampsFrom("time")
        .withWatermarks(OUT_OF_ORDERNESS)
        .then(lib.function("approved"))
        .then(lib.function("in_euros"))
        .keyBy("card")
        .then(lib.function("report").inWindows(WINDOWS).withUid("report"))
        .applyTo(messages);
  }

  private static DataStream<byte[]> messages() {
    Configuration onLoopback =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    return StreamExecutionEnvironment.createLocalEnvironment(2, onLoopback)
        .fromSequence(1, PAYMENTS)
        .setParallelism(1)
        .map(Main::message, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
  }

  /** They come out of order, but none is late. */
  private static byte[] message(long number) {
    SplittableRandom random = new SplittableRandom(number);
    return String.format(
            "{\"card\":%s,\"cents\":%s,\"currency\":\"%s\",\"approved\":%s,\"time\":%s}",
            random.nextInt(200),
            random.nextInt(50_000),
            CURRENCIES.get(random.nextInt(CURRENCIES.size())),
            random.nextInt(10) > 0,
            number * 2 - random.nextLong(OUT_OF_ORDERNESS.toMillis()))
        .getBytes(UTF_8);
  }

  /** Sorted, since the subtasks run side by side. */
  private static List<String> run(DataStream<Row> reports) throws Exception {
    return reports.executeAndCollect(PAYMENTS).stream()
        .map(Row::toString)
        .sorted()
        .collect(Collectors.toList());
  }
}
