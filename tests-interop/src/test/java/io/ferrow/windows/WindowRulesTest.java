package io.ferrow.windows;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.streamOf;
import static io.ferrow.windows.Windowing.READING;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RustFunction;
import io.ferrow.internal.operator.InFlight;
import io.ferrow.state.KeyedHarness;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowStagger;
import org.apache.flink.streaming.api.windowing.evictors.CountEvictor;
import org.apache.flink.streaming.api.windowing.evictors.TimeEvictor;
import org.apache.flink.streaming.api.windowing.triggers.CountTrigger;
import org.apache.flink.streaming.api.windowing.triggers.ProcessingTimeoutTrigger;
import org.apache.flink.streaming.api.windowing.triggers.PurgingTrigger;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What windows refuse, how they fail, and what they keep out of Flink. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
class WindowRulesTest {
  private static final TumblingEventTimeWindows TENS = TumblingEventTimeWindows.of(ofMillis(10));

  private static final class Mondays extends TumblingEventTimeWindows {
    private static final long serialVersionUID = 1L;

    Mondays() {
      super(10, 0, WindowStagger.ALIGNED);
    }
  }

  private static KeyedHarness<Integer, Row> open(
      RustFunction function, String backend, OperatorSubtaskState snapshot) throws Exception {
    return KeyedHarness.restore(WindowPlay.input(), function::applyTo, backend, snapshot, 1, 0);
  }

  private static void send(KeyedHarness<Integer, Row> harness, int key, long value, long time)
      throws Exception {
    harness.processElement(Row.of(key, value, 1L, time), time);
  }

  private static List<Object> finish(KeyedHarness<Integer, Row> harness) throws Exception {
    harness.processWatermark(Long.MAX_VALUE);
    return harness.take();
  }

  private static void assertRefused(RustFunction function, String message) {
    assertThatThrownBy(() -> function.applyTo(WindowPlay.input())).hasMessageContaining(message);
  }

  @Test
  void whatCannotBeHonouredIsRefusedByName() {
    RustFunction tally = function("summed").inWindows(TENS);
    assertRefused(function("summed"), "give it its windows with .inWindows(...)");
    assertRefused(
        tally.inWindows(new Mondays()), "cannot use the assigner " + Mondays.class.getName());
    assertRefused(
        tally.inWindows(
            TumblingEventTimeWindows.of(ofMillis(10), ofMillis(0), WindowStagger.RANDOM)),
        "cannot use WindowStagger.RANDOM");
    assertRefused(
        tally.withTrigger(
            PurgingTrigger.of(ProcessingTimeoutTrigger.of(CountTrigger.of(2), ofMillis(1)))),
        "cannot use the trigger " + ProcessingTimeoutTrigger.class.getName());
    assertRefused(
        function("listed").inWindows(TENS).withEvictor(TimeEvictor.of(ofMillis(1))),
        "cannot use the evictor " + TimeEvictor.class.getName());
    assertRefused(tally.withEvictor(CountEvictor.of(1)), "so take a Vec of them");
    assertRefused(
        function("later_tally").inWindows(EventTimeSessionWindows.withGap(ofMillis(1))),
        "give its aggregate `fn merge");
    assertRefused(
        tally.withLateRecordsTo(new OutputTag<>("late", Types.STRING)),
        "late records of another type");
    assertThatThrownBy(() -> tally.applyTo(streamOf(READING)))
        .hasMessageContaining("the result of keyBy");
    assertThatThrownBy(() -> function("reading").inWindows(TENS))
        .hasMessageContaining("#[ferrow::window]");
    assertThatThrownBy(() -> tally.withTtl("window-contents", ofMillis(1)))
        .hasMessageContaining("no TTL");
  }

  @Test
  void aRecordWithNoTimestampFailsTheJob() throws Exception {
    try (var harness =
        open(function("summed").inWindows(TENS).withFailuresDiscarded(), "hashmap", null)) {
      assertThatThrownBy(
              () -> {
                harness.send(Row.of(1, 1L, 1L, 1L));
                harness.take();
              })
          .hasMessageContaining("a record with no timestamp");
    }
  }

  @Test
  void aWindowThatFailsIsNamed() throws Exception {
    try (var harness =
        open(function("tally_all").inWindows(TENS).withFailuresDiscarded(), "hashmap", null)) {
      send(harness, 1, -1, 15);
      assertThatThrownBy(() -> finish(harness))
          .hasMessageContainingAll(
              "tally_all", "the sum is negative (in the window from 10 to 20)");
    }
  }

  @Test
  void aStructWithFewerFieldsThanItsRecordsIsStoredAsItIs() throws Exception {
    try (var harness =
        open(function("values").inWindows(TENS).withStateBytes(0), "rocksdb", null)) {
      send(harness, 1, 7, 1);
      send(harness, 1, 8, 2);
      assertThat(finish(harness)).containsExactly(7L, 8L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void openWindowsFollowAChangeOfTheirAccumulator(String backend) throws Exception {
    OperatorSubtaskState snapshot;
    try (var harness = open(function("summed").inWindows(TENS), backend, null)) {
      send(harness, 1, 5, 1);
      send(harness, 1, 6, 11);
      snapshot = harness.checkpoint();
    }
    try (var harness = open(function("later_tally").inWindows(TENS), backend, snapshot)) {
      send(harness, 1, 2, 12);
      assertThat(finish(harness)).containsExactly("1 0 9 1:5:None", "1 10 19 2:8:Some(2)");
    }
  }

  @Test
  void aWindowThatStaysForEverIsFoundAgainThoughItHasNoTimer() throws Exception {
    RustFunction tally = function("summed").inWindows(TENS);
    OperatorSubtaskState snapshot;
    try (var harness = open(tally.withAllowedLateness(ofMillis(Long.MAX_VALUE)), "hashmap", null)) {
      send(harness, 1, 5, 1);
      harness.processWatermark(100);
      snapshot = harness.checkpoint();
    }
    try (var harness = open(tally, "hashmap", snapshot)) {
      send(harness, 1, 2, 2);
      assertThat(finish(harness)).containsExactly("1 0 9 2:7");
    }
  }

  @Test
  void aWindowThatIsPastTheBudgetMovesOnceForEachBatch() throws Exception {
    RustFunction trail = function("trail").inWindows(TENS).withStateBytes(500).withBatchRows(1000);
    try (var harness = open(trail, "hashmap", null)) {
      for (int i = 0; i < 5000; i++) {
        send(harness, 1, 1, 1);
      }
      assertThat(finish(harness)).containsExactly("1 0 9 " + "1,".repeat(5000));
      assertThat(InFlight.fetches(harness.getOperator())).isLessThan(10);
    }
  }

  @Test
  void keysWithMoreSessionsThanAFetchHasRoomForLoseNone() throws Exception {
    var sessions = EventTimeSessionWindows.withGap(ofMillis(5));
    try (var harness =
        open(function("summed").inWindows(sessions).withStateBytes(30_000), "hashmap", null)) {
      for (int i = 0; i < 2 * 1500; i++) {
        send(harness, i % 300, 1, i % 1500 / 300 * 10);
      }
      assertThat(finish(harness)).hasSize(1500).allMatch(it -> it.toString().endsWith(" 2:2"));
    }
  }

  @Test
  void windowsThatOpenAndCloseBetweenCheckpointsNeverReachFlink() throws Exception {
    var sliding = SlidingEventTimeWindows.of(ofMillis(30), ofMillis(10));
    try (var harness = open(function("summed").inWindows(sliding), "hashmap", null)) {
      for (int time = 0; time < 5000; time++) {
        send(harness, time % 7, 1, time);
        harness.processWatermark(time - 20);
        assertThat(harness.numKeyedStateEntries() + harness.numEventTimeTimers()).isZero();
      }
      assertThat(finish(harness)).hasSizeGreaterThan(3500);
      assertThat(InFlight.fetches(harness.getOperator())).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"summed", "listed"})
  void farMoreWindowsThanFitStayInTheBudgetAndAreFetchedTogether(String name) throws Exception {
    int windows = 20_000;
    RustFunction function =
        function(name).inWindows(TENS).withStateBytes(400_000).withBatchRows(1000);
    try (var harness = open(function, "hashmap", null)) {
      for (int i = 0; i < 2 * windows; i++) {
        send(harness, i % 100, 1, i % windows / 100 * 10);
        assertThat(InFlight.stateBytes(harness.getOperator())).isLessThanOrEqualTo(400_000);
      }
      assertThat(finish(harness))
          .hasSize(windows)
          .allMatch(it -> it.toString().matches(".* (2:2|.1, 1.)"));
      assertThat(InFlight.fetches(harness.getOperator())).isBetween(1L, windows / 20L);
    }
  }
}
