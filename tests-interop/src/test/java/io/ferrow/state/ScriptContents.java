package io.ferrow.state;

import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** Reads all that a snapshot of the fixture {@code script} or of its twin holds, in Java. */
final class ScriptContents extends ScriptTwin {
  private static final long serialVersionUID = 1L;

  private ScriptContents(boolean hasTtl) {
    super(hasTtl);
  }

  /**
   * Each key's state as the TTL's clock moves on, which shows when each part was written; then the
   * timers.
   */
  @SuppressWarnings("try")
  static List<String> of(
      OperatorSubtaskState snapshot, String backend, int keys, boolean hasTtl, long ttlClock)
      throws Exception {
    try (var harness =
        KeyedHarness.restore(
            Script.input(),
            input -> input.process(new ScriptContents(hasTtl), Types.STRING),
            backend,
            snapshot,
            1,
            0)) {
      for (long later = 0; later <= TTL.toMillis(); later += 5) {
        harness.setStateTtlProcessingTime(ttlClock + later);
        for (int key = 0; key < keys; key++) {
          harness.send(Row.of(key, "", false, 0, later));
        }
      }
      harness.processWatermark(Long.MAX_VALUE);
      harness.setProcessingTime(Long.MAX_VALUE - 1);
      return harness.take().stream().map(String::valueOf).sorted().toList();
    }
  }

  @Override
  boolean refreshes() {
    return false;
  }

  @Override
  public void processElement(Row step, Context ctx, Collector<String> out) throws Exception {
    out.collect(ctx.getCurrentKey() + " after " + step.getField(4) + " has " + describe());
  }

  @Override
  public void onTimer(long time, OnTimerContext ctx, Collector<String> out) {
    out.collect(ctx.getCurrentKey() + " has a timer in " + ctx.timeDomain() + " at " + time);
  }
}
