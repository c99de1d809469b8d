package io.ferrow.state;

import io.ferrow.internal.operator.InFlight;
import io.ferrow.testing.Stalls;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;

/** Plays a seeded script to an operator in Flink's harness, across checkpoints and a restore. */
@SuppressWarnings("try")
final class ScriptPlay {
  private static final int STEPS = 6000;

  interface Operator extends Function<KeyedStream<Row, Integer>, SingleOutputStreamOperator<?>> {}

  /** What is played. Unless it has ties, no two keys have a timer at one time. */
  record Setting(
      String backend,
      int keys,
      boolean hasTtl,
      boolean hasTies,
      boolean hasFailures,
      boolean hasStalls) {}

  private final Setting setting;
  private final Random random;
  private final List<String> lines = new ArrayList<>();
  private long now = 1000;
  private long processingTime;
  private long ttlClock;

  private ScriptPlay(Setting setting) {
    this.setting = setting;
    random = new Random(setting.keys);
  }

  /**
   * Each result with its timestamp and the number of watermarks before it, those aside, and the
   * contents of snapshots. The second operator restores the last snapshot of the first.
   */
  static List<String> of(Setting setting, Operator first, Operator second) throws Exception {
    ScriptPlay play = new ScriptPlay(setting);
    play.half(second, play.half(first, null));
    // Flink leaves open which key's timer is first at one time. The sort is stable.
    play.lines.sort(Comparator.comparing(line -> setting.hasTies ? line.split(" ")[0] : ""));
    return play.lines;
  }

  private OperatorSubtaskState half(Operator operator, OperatorSubtaskState restored)
      throws Exception {
    Function<KeyedStream<Row, Integer>, DataStream<?>> withAside =
        operator.andThen(
            result -> {
              result.getSideOutput(ScriptTwin.ASIDE);
              return result;
            });
    OperatorSubtaskState snapshot = null;
    try (var harness =
        KeyedHarness.restore(Script.input(), withAside, setting.backend, restored, 1, 0)) {
      harness.setStateTtlProcessingTime(ttlClock);
      for (int step = 1; step <= STEPS / 2; step++) {
        play(harness, step);
        if (step % (STEPS / 4) == 0) {
          catchUp(harness);
          snapshot = harness.checkpoint();
          lines.addAll(
              ScriptContents.of(snapshot, setting.backend, setting.keys, setting.hasTtl, ttlClock));
        }
      }
      harness.processWatermark(Long.MAX_VALUE);
      catchUp(harness);
      harness.prepareSnapshotPreBarrier(0);
      int watermarks = 0;
      for (Object event : harness.getOutput()) {
        watermarks += event instanceof Watermark ? 1 : 0;
        lines.add(event instanceof StreamRecord<?> it ? line(it) + " #" + watermarks : "" + event);
      }
      harness.getSideOutput(ScriptTwin.ASIDE).forEach(record -> lines.add(line(record)));
    }
    return snapshot;
  }

  private void play(KeyedHarness<Integer, Row> harness, int step) throws Exception {
    harness.processElement(Script.step(random, setting.keys, now, setting.hasTies), step);
    if (setting.hasFailures && random.nextInt(3) == 0) {
      harness.processElement(Script.failingStep(random, setting.keys, now, setting.hasTies), step);
    }
    // Busy stretches, with a watermark after most records, alternate with quiet ones.
    int odds = step / 500 % 2 == 0 ? 3 : 150;
    if (random.nextInt(odds) == 0) {
      now += 1 + random.nextInt(odds + 40);
      harness.processWatermark(now);
    }
    if (random.nextInt(200) == 0) {
      processingTime = Math.max(now, processingTime + 1);
      // Processing time would overtake the records that wait.
      catchUp(harness);
      harness.setProcessingTime(processingTime);
    }
    if (random.nextInt(300) == 0) {
      // A batch happens at one instant, so this clock moves between batches.
      InFlight.flush(harness.getOperator());
      ttlClock += random.nextInt(40);
      harness.setStateTtlProcessingTime(ttlClock);
    }
  }

  private void catchUp(KeyedHarness<Integer, Row> harness) {
    if (setting.hasStalls) {
      Stalls.catchUp(harness.getOperator());
    }
  }

  private static String line(StreamRecord<?> record) {
    return record.getValue() + (record.hasTimestamp() ? " @" + record.getTimestamp() : "");
  }
}
