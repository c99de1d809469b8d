package io.ferrow.two;

import static io.ferrow.testing.Fixtures.function;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.internal.operator.InFlight;
import io.ferrow.testing.Harnesses;
import io.ferrow.testing.Stalls;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every subtask must have the same broadcast state in a snapshot, so none of it may wait. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
class SlowBroadcastTest {
  private static final int ITEMS = 1500;

  private static TwoInputHarness open(OperatorSubtaskState saved) throws Exception {
    return TwoInputHarness.open(
        Stalls.after(function("ruled_unkeyed"), 300)::applyTo, "hashmap", saved);
  }

  @Test
  void aBroadcastRecordGoesAheadOfTheRecordsThatWait() throws Exception {
    List<Object> lines = new ArrayList<>();
    OperatorSubtaskState saved;
    int done;
    try (TwoInputHarness harness = open(null)) {
      harness.watermark(1, Long.MAX_VALUE);
      for (long id = 0; id < ITEMS; id++) {
        harness.watermark(0, id);
        harness.item(0, id, id);
      }
      harness.note(9, "3", 0);
      InFlight.passBarrier(harness.getOperator());
      saved = harness.snapshot(0, 0);
      done = ITEMS - InFlight.waiting(harness.getOperator());
      assertThat(done).isLessThan(ITEMS);
      lines.addAll(Harnesses.takeValues(harness));
      assertThat(lines)
          .hasSize(done + 1)
          .endsWith("|" + (done - 1) + " [] " + (done - 1), "rules|1 " + done);
      assertThat(harness.take()).isEqualTo(rest(done, true));
    }
    try (TwoInputHarness harness = open(saved)) {
      assertThat(harness.take()).isEqualTo(rest(done, false));
    }
  }

  private static List<Object> rest(int from, boolean hasWatermarks) {
    List<Object> lines = new ArrayList<>();
    for (long id = from; id < ITEMS; id++) {
      lines.add(
          "|" + id + (id % 3 == 0 ? " [9] " : " [] ") + (hasWatermarks ? id : Long.MIN_VALUE));
    }
    return lines;
  }
}
