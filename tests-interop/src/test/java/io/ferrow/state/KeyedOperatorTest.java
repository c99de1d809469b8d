package io.ferrow.state;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.FerrowException;
import io.ferrow.RustFunction;
import io.ferrow.SchemaMismatchException;
import io.ferrow.testing.Fixtures;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a keyed function is refused, and how it fails. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
class KeyedOperatorTest {
  private static final TypeInformation<Row> ROUTE = row("from", Types.STRING, "to", Types.STRING);
  private static final TypeInformation<Tuple2<Integer, Long>> PAIR =
      Types.TUPLE(Types.INT, Types.LONG);

  private static KeyedStream<Row, Row> routes() {
    return KeyedHarness.keyed(ROUTE, route -> route, ROUTE);
  }

  private static KeyedHarness<Integer, Tuple2<Integer, Long>> onPairs(RustFunction function)
      throws Exception {
    return KeyedHarness.open(
        KeyedHarness.keyed(PAIR, pair -> pair.f0, Types.INT), function::applyTo, "rocksdb");
  }

  @Test
  void itNeedsAKeyThatFits() {
    RustFunction tally = function("tally");
    assertThatThrownBy(() -> tally.applyTo(Fixtures.streamOf(ROUTE)))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContaining("apply it to the result of keyBy");
    assertThatThrownBy(() -> tally.applyTo(KeyedHarness.keyed(ROUTE, it -> 1L, Types.LONG)))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContaining("tally does not fit its key");
  }

  @Test
  void aStateIsChosenByItsNameAndSort() {
    RustFunction ledger = function("ledger");
    assertThatThrownBy(() -> ledger.withState("lats", Types.INT))
        .hasMessageContaining("no state \"lats\". It has [last, counts,");
    assertThatThrownBy(() -> ledger.withState("counts", Types.MAP(Types.STRING, Types.LONG)))
        .hasMessageContaining("is a map");
    assertThatThrownBy(() -> ledger.withState("last", Types.INT, Types.INT))
        .hasMessageContaining("not a map");
    assertThatThrownBy(() -> ledger.withTtl("last", Duration.ZERO))
        .hasMessageContaining("at least a millisecond");
    assertThatThrownBy(() -> function("double").withTtl("last", Duration.ofDays(1)))
        .hasMessageContaining("no state");
  }

  @Test
  void aStateMustHaveNoMoreFieldsAndNoFewer() {
    TypeInformation<Row> fewer = row("zone", Types.STRING, "visits", Types.INT);
    TypeInformation<Row> more =
        row("zone", Types.STRING, "visits", Types.INT, "balance", Types.DOUBLE, "age", Types.INT);
    for (TypeInformation<Row> type : List.of(fewer, more)) {
      assertThatThrownBy(
              () -> function("ledger").withState("profile", type).applyTo(Ledgers.input()))
          .isInstanceOf(SchemaMismatchException.class)
          .hasMessageContaining("does not fit the type of its state \"profile\"")
          .hasMessageContaining(type == more ? "! age" : "! balance");
    }
  }

  @Test
  void aSideOutputBindsByNameToItsTag() throws Exception {
    OutputTag<Row> reversed =
        new OutputTag<>("loops", row("to", Types.STRING, "from", Types.STRING));
    OutputTag<Row> usual = function("tally").sideOutput("loops");
    assertThat(usual.getTypeInfo()).hasToString("Row(from: String, to: String)");

    SingleOutputStreamOperator<?> result = function("tally").applyTo(routes());
    assertThatThrownBy(() -> result.getSideOutput(new OutputTag<>("lops", ROUTE)))
        .hasMessageContaining("no side output \"lops\". It has [loops]");
    assertThatThrownBy(() -> result.getSideOutput(new OutputTag<>("loops", Types.LONG)))
        .hasMessageContaining("does not fit the type of its side output \"loops\"");
    result.getSideOutput(reversed);
    assertThatThrownBy(() -> result.getSideOutput(usual)).hasMessageContaining("two types");

    try (var harness = KeyedHarness.open(routes(), input -> result, "hashmap")) {
      harness.processElement(Row.of("a", "A"), 5);
      assertThat(harness.take()).containsExactly(Tuple2.of("A", 1L));
      assertThat(harness.getSideOutput(reversed))
          .singleElement()
          .matches(record -> record.getTimestamp() == 5)
          .matches(record -> record.getValue().toString().equals("+I[A, a]"));
    }
  }

  @Test
  void aFailedRecordLeavesNoTrace() throws Exception {
    OutputTag<Tuple2<Row, String>> failed = RustFunction.failureTag("failed", ROUTE);
    KeyedStream<Row, Row> oneKey = KeyedHarness.keyed(ROUTE, it -> Row.of("k", "k"), ROUTE);
    try (var harness =
        KeyedHarness.open(oneKey, function("tally").withFailuresTo(failed)::applyTo, "hashmap")) {
      // The side output of the last is not read, and so is dropped.
      for (String to : List.of("b", "error", "panic", "a")) {
        harness.send(Row.of("a", to));
      }
      assertThat(harness.take()).containsExactly(Tuple2.of("K", 1L), Tuple2.of("K", 2L));
      assertThat(harness.getSideOutput(failed))
          .map(record -> record.getValue().f1)
          .satisfiesExactly(
              error -> assertThat(error).endsWith("returned an error: no such place"),
              panic -> assertThat(panic).contains("panicked at", "lost"));
    }
  }

  @Test
  void anOutputThatJavaRefusesFailsTheJobSinceItsRecordCannotBeUndone() throws Exception {
    RustFunction tally = function("tally").withMaxRecordBytes(8).withFailuresDiscarded();
    try (var harness = KeyedHarness.open(routes(), tally::applyTo, "hashmap")) {
      assertThatThrownBy(
              () -> {
                harness.send(Row.of("a", "b"));
                harness.take();
              })
          .hasMessageContaining("made an output that Java cannot hold");
    }
  }

  @Test
  void keysThatAreEqualShareTheirStateWhateverTheirBytes() throws Exception {
    TypeInformation<Anyhow> type = Types.POJO(Anyhow.class);
    try (var harness =
        KeyedHarness.open(
            KeyedHarness.keyed(ROUTE, Anyhow::of, type), function("tally")::applyTo, "hashmap")) {
      for (String from : List.of("a", "A", "b", "a")) {
        harness.send(Row.of(from, "x"));
        harness.checkpoint();
      }
      assertThat(harness.take())
          .map(String::valueOf)
          .containsExactly("(A,1)", "(A,2)", "(B,1)", "(A,3)");
    }
  }

  /** A route whose letter case does not count. */
  public static final class Anyhow {
    public String from;
    public String to;

    static Anyhow of(Row route) {
      Anyhow key = new Anyhow();
      key.from = route.getFieldAs(0);
      key.to = route.getFieldAs(1);
      return key;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Anyhow it && from.equalsIgnoreCase(it.from);
    }

    @Override
    public int hashCode() {
      return Character.toLowerCase(from.charAt(0));
    }
  }

  @Test
  void aLaterWriteBackLeavesARunningSnapshotAlone() throws Exception {
    KeyedStream<Row, Row> oneKey = KeyedHarness.keyed(ROUTE, it -> Row.of("k", "k"), ROUTE);
    RustFunction tally = function("tally").withBatchRows(1);
    OperatorSubtaskState snapshot;
    try (var harness = KeyedHarness.open(oneKey, tally::applyTo, "hashmap")) {
      harness.send(Row.of("a", "b"));
      harness.send(Row.of("a", "b"));
      var running =
          harness
              .getOperator()
              .snapshotState(
                  1,
                  0,
                  CheckpointOptions.forCheckpointWithDefaultLocation(),
                  new MemCheckpointStreamFactory(1 << 20))
              .getKeyedStateManagedFuture();
      for (String to : List.of("b", "b", "reset", "b")) {
        harness.send(Row.of("a", to));
      }
      assertThat(harness.take())
          .extracting(result -> ((Tuple2<?, ?>) result).f1)
          .isEqualTo(List.of(1L, 2L, 3L, 4L, 1L));
      running.run();
      snapshot =
          OperatorSubtaskState.builder()
              .setManagedKeyedState(running.get().getJobManagerOwnedSnapshot())
              .build();
    }
    try (var harness = KeyedHarness.restore(oneKey, tally::applyTo, "hashmap", snapshot, 1, 0)) {
      harness.send(Row.of("a", "b"));
      assertThat(harness.take()).containsExactly(Tuple2.of("K", 3L));
    }
  }

  @Test
  void eachFailureNamesItsCause() throws Exception {
    assertThat(failureOf(Row.of("a", "error"))).contains("tally", "no such place");
    assertThat(failureOf(Row.ofKind(RowKind.DELETE, "a", "b"))).contains("retraction");
    assertThat(failureOf(Row.of("a", "panic"))).contains("panicked at", "lost");
    assertThat(failureOf(Row.of("a", "timer"))).contains("on_timer = ");
  }

  private static String failureOf(Row trip) throws Exception {
    try (var harness = KeyedHarness.open(routes(), function("tally")::applyTo, "hashmap")) {
      harness.send(trip);
      harness.take();
      return "none";
    } catch (FerrowException e) {
      return e.getMessage();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rocksdb", KeyedHarness.ROCKSDB_WITH_HEAP_TIMERS})
  void aSelectorMayReuseItsKeyOnRocksDb(String backend) throws Exception {
    Row reused = new Row(2);
    KeySelector<Row, Row> selector =
        route -> {
          reused.setField(0, route.getField(0));
          reused.setField(1, "");
          return reused;
        };
    try (var harness =
        KeyedHarness.open(
            KeyedHarness.keyed(ROUTE, selector, ROUTE), function("tally")::applyTo, backend)) {
      for (long round = 1; round <= 2; round++) {
        harness.send(Row.of("a", "x"));
        harness.send(Row.of("b", "x"));
        assertThat(harness.take()).containsExactly(Tuple2.of("A", round), Tuple2.of("B", round));
      }
    }
  }

  @Test
  void bytesAreAMapsKeysOnlyWhereTheyAreComparedAsBytes() throws Exception {
    RustFunction firstDigest = function("first_digest").withBatchRows(1);
    try (var harness = onPairs(firstDigest)) {
      for (long id : List.of(1L, 2L, 1L)) {
        harness.send(Tuple2.of(0, id));
      }
      assertThat(harness.take()).containsExactly(1L, 2L);
    }
    var input = KeyedHarness.keyed(PAIR, pair -> pair.f0, Types.INT);
    assertThatThrownBy(() -> KeyedHarness.open(input, firstDigest::applyTo, "hashmap"))
        .hasMessageContaining("keys of byte[] in its map \"seen\"");
  }
}
