package io.ferrow.windows;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustPipeline;
import io.ferrow.internal.operator.InFlight;
import io.ferrow.state.KeyedHarness;
import io.ferrow.testing.Harnesses;
import io.ferrow.testing.Stalls;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A snapshot with unfinished records leads to Java's windows, each of them once. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
class SlowWindowsTest {
  private static final int READINGS = 4000;

  static Stream<Windowing> windowings() {
    return Stream.of(
        Windowing.of(SlidingEventTimeWindows.of(ofMillis(600), ofMillis(200)), Twin.SUMMED),
        Windowing.of(
            EventTimeSessionWindows.<Row>withDynamicGap(row -> row.<Long>getFieldAs(2)),
            Twin.TRAIL));
  }

  /** No reading is late. Flink gets the timers half way, and fires them among later readings. */
  private static List<Object> play(
      Function<KeyedStream<Row, Integer>, DataStream<?>> step, boolean isRust) throws Exception {
    List<Object> lines = new ArrayList<>();
    OperatorSubtaskState saved;
    try (var harness = KeyedHarness.open(WindowPlay.input(), step, "hashmap")) {
      for (long time = 0; time < READINGS; time++) {
        harness.processElement(Row.of((int) time % 5, time, 1 + time % 11, time), time);
        if (time == READINGS / 2) {
          harness.checkpoint();
        } else if (time > READINGS / 2) {
          harness.processWatermark(2 * time - READINGS - 1);
        }
      }
      if (isRust) {
        InFlight.passBarrier(harness.getOperator());
        assertThat(InFlight.waiting(harness.getOperator())).isGreaterThan(1000);
      }
      saved = harness.snapshot(2, 0);
      lines.addAll(Harnesses.takeValues(harness));
    }
    try (var harness = KeyedHarness.restore(WindowPlay.input(), step, "hashmap", saved, 1, 0)) {
      harness.processWatermark(Long.MAX_VALUE);
      InFlight.flush(harness.getOperator());
      lines.addAll(Harnesses.takeValues(harness));
    }
    return lines;
  }

  @ParameterizedTest
  @MethodSource("windowings")
  void asFlinksOwn(Windowing windowing) throws Exception {
    List<Object> expected = play(windowing::inJava, false);
    RustPipeline stalling = Stalls.after(windowing.inRust(), expected.size() / 8);
    assertThat(play(input -> Stalls.planned(stalling.applyTo(input)), true))
        .containsExactlyInAnyOrderElementsOf(expected);
  }
}
