package io.ferrow.bench;

import io.ferrow.bench.MapJobs.Event;
import io.ferrow.bench.MapJobs.Priced;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Times each row of the light work from source to sink, at 1,000 rows a second: {@code LatencyRun
 * SIDE|UNBATCHED} prints the median and the 99th percentile.
 */
final class LatencyRun {
  private static final String UNBATCHED = "UNBATCHED";
  private static final int WARM_UP_ROWS = 3_000;
  private static final int ROWS = 10_000;
  private static final long NANOS_APART = 1_000_000;

  /** When each row left, and then how long it took. */
  private static final long[] NANOS = new long[WARM_UP_ROWS + ROWS];

  private static Event[] events;
  private static long start;

  private LatencyRun() {}

  static void report() throws Exception {
    System.out.printf("%n%-20s %9s %9s%n", "latency", "p50 us", "p99 us");
    for (String side : List.of("JAVA", "RUST", "SIDECAR", UNBATCHED)) {
      System.out.println(Jvm.output(Jvm.command(LatencyRun.class, side)));
    }
  }

  public static void main(String[] args) throws Exception {
    events = MapJobs.events(false);
    DataStream<Event> paced =
        Embedded.environment()
            .fromSequence(0, NANOS.length - 1)
            .map(id -> whenDue(id.intValue()), MapJobs.EVENT);
    Embedded.run(
        args[0].equals(UNBATCHED)
            ? Side.RUST
                .function("light")
                .returning(MapJobs.PRICED)
                .withFlushDelay(Duration.ZERO)
                .applyTo(paced)
            : MapJobs.light(Side.valueOf(args[0]), paced),
        priced -> {
          int id = (int) ((Priced) priced).id;
          NANOS[id] = System.nanoTime() - NANOS[id];
        });
    Arrays.sort(NANOS, WARM_UP_ROWS, NANOS.length);
    System.out.printf("%-20s %9d %9d%n", args[0], percentile(50), percentile(99));
  }

  private static Event whenDue(int id) {
    start = id == 0 ? System.nanoTime() : start;
    LockSupport.parkNanos(start + id * NANOS_APART - System.nanoTime());
    NANOS[id] = System.nanoTime();
    return events[id];
  }

  private static long percentile(int percent) {
    return NANOS[WARM_UP_ROWS + ROWS * percent / 100] / 1000;
  }
}
