package io.ferrow.bench;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;

/**
 * Times each row from source to sink, at 1,000 rows a second: {@code LatencyRun
 * java|rust|unbatched|sidecar} prints the median and the 99th percentile, in microseconds.
 */
final class LatencyRun {
  private static final int WARM_UP_ROWS = 3_000;
  private static final int ROWS = 4_000;
  private static final long NANOS_APART = 1_000_000;
  private static final Row[] EVENTS = Events.generate(false);

  /** When each row left, and then how long it took. */
  private static final long[] NANOS = new long[WARM_UP_ROWS + ROWS];

  private static long start;

  private LatencyRun() {}

  public static void main(String[] args) throws Exception {
    DataStream<Row> events =
        Jobs.embedded(new Configuration())
            .fromSequence(0, NANOS.length - 1)
            .map(id -> whenDue(id.intValue()), Events.TYPE);
    RustFunction light = RustLibrary.fromResource("bench").function("light");
    Jobs.run(
        args[0].equals("unbatched")
            ? light.withFlushDelay(Duration.ZERO).applyTo(events)
            : Jobs.apply("light", args[0], events),
        row -> {
          int id = ((Row) row).<Long>getFieldAs(0).intValue();
          NANOS[id] = System.nanoTime() - NANOS[id];
        });
    Arrays.sort(NANOS, WARM_UP_ROWS, NANOS.length);
    System.out.println(percentile(50) + " " + percentile(99));
  }

  private static Row whenDue(int id) {
    start = id == 0 ? System.nanoTime() : start;
    LockSupport.parkNanos(start + id * NANOS_APART - System.nanoTime());
    NANOS[id] = System.nanoTime();
    return EVENTS[id];
  }

  private static long percentile(int percent) {
    return NANOS[WARM_UP_ROWS + ROWS * percent / 100] / 1000;
  }
}
