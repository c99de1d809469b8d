package io.ferrow.state;

import static io.ferrow.testing.Fixtures.function;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustFunction;
import io.ferrow.internal.operator.InFlight;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How often a keyed function waits for state, and what it keeps between batches. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
class StateCacheTest {
  private static final TypeInformation<Tuple2<Integer, Long>> PAIR =
      Types.TUPLE(Types.INT, Types.LONG);

  private static KeyedHarness<Integer, Tuple2<Integer, Long>> open(
      RustFunction function, OperatorSubtaskState snapshot) throws Exception {
    var input = KeyedHarness.keyed(PAIR, pair -> pair.f0, Types.INT);
    return KeyedHarness.restore(input, function::applyTo, "rocksdb", snapshot, 1, 0);
  }

  private static long fetches(KeyedHarness<?, ?> harness) {
    return InFlight.fetches(harness.getOperator());
  }

  @Test
  void aBatchOfValuesTakesAFewFetchesAndLaterOnesNone() throws Exception {
    try (var harness = open(function("hoard").withBatchRows(4000), null)) {
      for (long round = 1; round <= 3; round++) {
        for (int key = 0; key < 4000; key++) {
          harness.send(Tuple2.of(key, 1L));
        }
        assertThat(harness.take()).hasSize(4000).containsOnly(round);
        assertThat(fetches(harness)).isEqualTo(3);
        harness.checkpoint();
      }
    }
  }

  @Test
  void longListsAreNotFetchedInAdvance() throws Exception {
    try (var harness = open(function("last_page").withBatchRows(100_000), null)) {
      for (long page = 0; page < 8 * 2000; page++) {
        harness.send(Tuple2.of((int) page % 8, page));
      }
      harness.checkpoint();
      assertThat(fetches(harness)).isZero();
      for (int turn = 0; turn < 80; turn++) {
        harness.send(Tuple2.of(turn % 8, -1L));
      }
      assertThat(harness.take()).hasSize(80).containsOnly(2000L);
      assertThat(fetches(harness)).isEqualTo(8);
    }
  }

  @Test
  void stateBeyondTheBudgetIsEvictedWithinABatch() throws Exception {
    try (var harness = open(function("hoard").withBatchRows(1000), null)) {
      for (long more : List.of(1L << 20, 1L, 1L)) {
        for (int key = 0; key < 10; key++) {
          harness.send(Tuple2.of(key, more));
        }
      }
      assertThat(harness.take()).hasSize(30).endsWith((1L << 20) + 2);
      assertThat(fetches(harness)).isGreaterThan(20);
    }
  }

  @Test
  void aBatchWhoseKeysAloneFillTheBudgetStillFetchesManyAtOnce() throws Exception {
    try (var harness = open(function("hoard").withBatchRows(4000).withStateBytes(20_000), null)) {
      for (int key = 0; key < 4000; key++) {
        harness.send(Tuple2.of(key, 0L));
      }
      assertThat(harness.take()).hasSize(4000).containsOnly(0L);
      assertThat(fetches(harness)).isLessThan(4000 / 20);
    }
  }

  @Test
  void oneValueBeyondTheBudgetMovesOnceABatch() throws Exception {
    try (var harness = open(function("hoard").withBatchRows(50).withStateBytes(1000), null)) {
      for (int record = 0; record < 100; record++) {
        harness.send(Tuple2.of(0, 10_000L));
      }
      assertThat(harness.take()).endsWith(1_000_000L);
      assertThat(fetches(harness)).isEqualTo(2);
    }
  }

  @Test
  void aRestoredLargeMapIsLoadedOnlyOnceItIsMuchUsed() throws Exception {
    RustFunction firstSeen = function("first_seen").inSidecar().withBatchRows(500);
    OperatorSubtaskState snapshot;
    try (var harness = open(firstSeen, null)) {
      for (long id = 0; id < 20_000; id++) {
        harness.send(Tuple2.of(0, id));
      }
      assertThat(harness.take()).hasSize(20_000);
      assertThat(fetches(harness)).isEqualTo(1);
      snapshot = harness.checkpoint();
    }
    try (var harness = open(firstSeen, snapshot)) {
      harness.send(Tuple2.of(0, 19_999L));
      assertThat(harness.take()).isEmpty();
      assertThat(InFlight.stateBytes(harness.getOperator())).isLessThan(10_000);
      for (long id = 20_001; id >= 0; id--) {
        harness.send(Tuple2.of(0, id));
      }
      assertThat(harness.take()).containsExactly(20_001L, 20_000L);
      assertThat(fetches(harness)).isEqualTo(128);
    }
  }

  private static OperatorSubtaskState withIds(long count) throws Exception {
    try (var harness = open(function("drain"), null)) {
      for (long id = 1; id <= count; id++) {
        harness.send(Tuple2.of(0, id));
      }
      return harness.checkpoint();
    }
  }

  @Test
  void emptyingARestoredMapTakesFewFetches() throws Exception {
    try (var harness = open(function("drain").withBatchRows(500), withIds(5000))) {
      for (long id = 1; id <= 5000; id++) {
        harness.send(Tuple2.of(0, -id));
      }
      assertThat(harness.take()).containsExactly(0L);
      assertThat(fetches(harness)).isLessThan(15);
    }
  }

  @Test
  void entriesThatCameAndWentLeaveNothing() throws Exception {
    try (var harness = open(function("drain"), null)) {
      for (long id = 1; id <= 5000; id++) {
        harness.send(Tuple2.of(0, id));
        harness.send(Tuple2.of(0, -id));
      }
      assertThat(harness.take()).hasSize(5000);
      assertThat(InFlight.stateBytes(harness.getOperator())).isLessThan(1000);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFewChangesToALargeMapAllReachFlink(boolean isLoaded) throws Exception {
    Random random = new Random(1);
    Set<Long> absent = new TreeSet<>(LongStream.rangeClosed(2001, 3000).boxed().toList());
    OperatorSubtaskState snapshot = isLoaded ? null : withIds(2000);
    try (var harness = open(function("drain"), snapshot)) {
      for (long id = 1; isLoaded && id <= 2000; id++) {
        harness.send(Tuple2.of(0, id));
      }
      for (int change = 1; change <= 2000; change++) {
        long id = 1 + random.nextInt(3000);
        boolean removes = random.nextBoolean();
        harness.send(Tuple2.of(0, removes ? -id : id));
        absent.remove(id);
        absent.addAll(removes ? Set.of(id) : Set.of());
        if (change % 1000 == 0 || random.nextInt(40) == 0) {
          snapshot = harness.checkpoint();
        }
      }
    }
    try (var harness = open(function("first_seen"), snapshot)) {
      for (long id = 1; id <= 3000; id++) {
        harness.send(Tuple2.of(0, id));
      }
      assertThat(harness.take()).containsExactlyElementsOf(absent);
    }
  }

  @Test
  void aSteadyValueThatGrowsIsWeighedAtOnce() throws Exception {
    try (var harness = open(function("hoard"), null)) {
      for (long more : List.of(8192L, 0L, 1L << 20)) {
        harness.send(Tuple2.of(0, more));
      }
      harness.take();
      assertThat(InFlight.stateBytes(harness.getOperator())).isGreaterThan(1 << 20);
    }
  }

  @Test
  void namedEntriesOfAMapWithATtlTakeOneFetchABatch() throws Exception {
    RustFunction hinted = function("first_seen_hinted").withTtl("ids", Duration.ofDays(1));
    try (var harness = open(hinted.withBatchRows(500), null)) {
      for (long id = 0; id < 3000; id++) {
        harness.send(Tuple2.of(0, id % 2000));
      }
      assertThat(harness.take()).isEqualTo(LongStream.range(0, 2000).boxed().toList());
      assertThat(fetches(harness)).isEqualTo(6);
    }
  }

  @Test
  void aPanicInAHintFailsOnlyItsRecord() throws Exception {
    try (var harness = open(function("drain_hinted").withFailuresDiscarded(), null)) {
      for (long id : List.of(1L, 0L, -1L)) {
        harness.send(Tuple2.of(0, id));
      }
      assertThat(harness.take()).containsExactly(0L);
    }
  }

  @Test
  void aSidecarFetchesSmallMapsTogether() throws Exception {
    try (var harness = open(function("first_seen").inSidecar().withBatchRows(1000), null)) {
      for (long id = 0; id < 3000; id++) {
        harness.send(Tuple2.of((int) id % 100, id));
      }
      assertThat(harness.take()).hasSize(3000);
      assertThat(fetches(harness)).isEqualTo(2);
    }
  }

  @Test
  void flinkHasOnlyTheEarliestTimerOfEachBatchUntilACheckpoint() throws Exception {
    try (var harness = open(function("alarm").withBatchRows(500), null)) {
      for (long time = 1000; time > 0; time--) {
        harness.send(Tuple2.of(0, time));
      }
      assertThat(harness.numEventTimeTimers()).isEqualTo(2);
      harness.processWatermark(400);
      assertThat(harness.take()).hasSize(400).startsWith("0 at 1").endsWith("0 at 400");
      assertThat(harness.numEventTimeTimers()).isEqualTo(600);
    }
  }
}
