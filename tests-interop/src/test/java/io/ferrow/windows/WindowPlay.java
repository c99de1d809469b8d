package io.ferrow.windows;

import io.ferrow.internal.operator.InFlight;
import io.ferrow.state.KeyedHarness;
import io.ferrow.testing.Stalls;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.operators.windowing.WindowOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;

/**
 * Plays seeded readings to a window operator in Flink's harness, across checkpoints and restores.
 */
@SuppressWarnings("try")
final class WindowPlay {
  private static final int STEPS_EACH = 500;

  /** Takes readings that its function fails for too, if it has {@code failures}. */
  record Operator(
      Function<KeyedStream<Row, Integer>, DataStream<?>> step, boolean failures, boolean stalls) {
    Operator(Function<KeyedStream<Row, Integer>, DataStream<?>> step, boolean failures) {
      this(step, failures, false);
    }
  }

  private final String backend;
  private final Random random;
  private final Readings readings;
  private final List<String> lines = new ArrayList<>();
  private long processingTime;

  private WindowPlay(String backend, int seed) {
    this.backend = backend;
    random = new Random(seed);
    readings = new Readings(random, 1 + seed % 4 * 5);
  }

  static KeyedStream<Row, Integer> input() {
    return KeyedHarness.keyed(Windowing.READING, row -> row.getFieldAs(0), Types.INT);
  }

  /**
   * By key and in order, each result with its timestamp and the number of watermarks before it;
   * then the late records, and the sizes of snapshots. Each operator restores the last one's
   * snapshot.
   *
   * @param hasTies whether two windows of a key may fire at one time, in an order that is open
   */
  static List<String> of(String backend, int seed, boolean hasTies, List<Operator> operators)
      throws Exception {
    WindowPlay play = new WindowPlay(backend, seed);
    OperatorSubtaskState snapshot = null;
    for (Operator operator : operators) {
      snapshot = play.part(operator, snapshot);
    }
    play.lines.sort(
        Comparator.comparing(
            line -> List.of(line.split(" ")).subList(0, hasTies ? 2 : 1).toString()));
    return play.lines;
  }

  private OperatorSubtaskState part(Operator operator, OperatorSubtaskState restored)
      throws Exception {
    OperatorSubtaskState snapshot = null;
    try (var harness = KeyedHarness.restore(input(), operator.step, backend, restored, 1, 0)) {
      harness.setProcessingTime(processingTime);
      for (int step = 1; step <= STEPS_EACH; step++) {
        play(harness, step, operator.failures);
        if (step % (STEPS_EACH / 2) == 0) {
          if (operator.stalls) {
            Stalls.catchUp(harness.getOperator());
          }
          snapshot = harness.checkpoint();
          countEntries(harness);
        }
      }
      harness.processWatermark(Long.MAX_VALUE);
      Stalls.catchUp(harness.getOperator());
      harness.setProcessingTime(processingTime + 1000);
      harness.checkpoint();
      countEntries(harness);
      collect(harness);
    }
    return snapshot;
  }

  private void play(KeyedHarness<Integer, Row> harness, int step, boolean failures)
      throws Exception {
    Row reading = readings.next();
    long time = reading.getFieldAs(3);
    if (failures && step % 7 == 0) {
      // It could join two sessions. It is on time, since a late record never meets the function.
      Row failing = Row.of(reading.getField(0), step % 49 == 0 ? -2L : -1L, 40L, readings.now);
      harness.processElement(failing, readings.now);
    }
    harness.processElement(reading, time);
    // Busy stretches, with a watermark after most records, alternate with quiet ones.
    if (random.nextInt(step / 100 % 2 == 0 ? 2 : 60) == 0) {
      harness.processWatermark(readings.now - Readings.AWAITED);
    }
    if (random.nextInt(12) == 0) {
      // A batch happens at one instant, so this clock moves between batches.
      Stalls.catchUp(harness.getOperator());
      processingTime += 1 + random.nextInt(random.nextInt(5) == 0 ? 150 : 20);
      harness.setProcessingTime(processingTime);
    }
  }

  private void countEntries(KeyedHarness<Integer, Row> harness) {
    if (backend.equals("hashmap")) {
      lines.add("state entries " + harness.numKeyedStateEntries());
    }
  }

  private void collect(KeyedHarness<Integer, Row> harness) throws Exception {
    int watermarks = 0;
    for (Object event : harness.getOutput()) {
      if (event instanceof StreamRecord<?> record) {
        lines.add(record.getValue() + " @" + record.getTimestamp() + " #" + watermarks);
      } else {
        lines.add("watermark at " + ((Watermark) event).getTimestamp());
        watermarks++;
      }
    }
    if (harness.getSideOutput(Windowing.LATE) != null) {
      harness.getSideOutput(Windowing.LATE).forEach(it -> lines.add("late record " + it));
    }
    lines.add("dropped records " + dropped(harness.getOperator()));
  }

  private static long dropped(Object operator) throws ReflectiveOperationException {
    if (!(operator instanceof WindowOperator)) {
      return InFlight.lateRecordsDropped(operator);
    }
    Field counter = WindowOperator.class.getDeclaredField("numLateRecordsDropped");
    counter.setAccessible(true);
    return ((Counter) counter.get(operator)).getCount();
  }
}
