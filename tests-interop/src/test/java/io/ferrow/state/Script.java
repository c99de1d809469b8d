package io.ferrow.state;

import static io.ferrow.state.ScriptTwin.STRIDE;

import io.ferrow.testing.Fixtures;
import java.util.Random;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.types.Row;

/** Seeded steps for the fixture {@code script} and its twin. */
final class Script {
  static final TypeInformation<Row> STEP =
      Fixtures.row(
          "key",
          Types.INT,
          "verb",
          Types.STRING,
          "refreshing",
          Types.BOOLEAN,
          "number",
          Types.INT,
          "time",
          Types.LONG);

  private static final String[] VERBS =
      ("get get set add negate take clear list push push extend replace drain empty lookup lookup"
              + " lookup put put fill fill append remove removeBelow isEmpty entries wipe aside"
              + " setTimer setTimer setTimer setTimer deleteTimer deleteTimer setAlarm setAlarm"
              + " deleteAlarm join join joined count count mean restart")
          .split(" ");

  private Script() {}

  static KeyedStream<Row, Integer> input() {
    return KeyedHarness.keyed(STEP, step -> step.getFieldAs(0), Types.INT);
  }

  /**
   * A step whose timer is near {@code now}, before it or after. Unless there are to be ties, no two
   * keys have a timer at one time.
   */
  static Row step(Random random, int keys, long now, boolean hasTies) {
    int key = random.nextInt(keys);
    String verb = VERBS[random.nextInt(VERBS.length)];
    // Java cannot ask whether a map is empty without refreshing an entry.
    boolean isRefreshing = random.nextInt(3) == 0 && !verb.equals("isEmpty");
    long time = (now / STRIDE + random.nextInt(9) - 2) * STRIDE + (hasTies ? 0 : key);
    return Row.of(key, verb, isRefreshing, random.nextInt(48), time);
  }

  /** The same, but it does several things and then fails. */
  static Row failingStep(Random random, int keys, long now, boolean hasTies) {
    Row step = step(random, keys, now, hasTies);
    StringBuilder verbs = new StringBuilder();
    for (int left = 1 + random.nextInt(6); left > 0; left--) {
      verbs.append(VERBS[random.nextInt(VERBS.length)]).append(' ');
    }
    step.setField(1, verbs + (random.nextBoolean() ? "fail" : "panic"));
    return step;
  }
}
