package io.ferrow;

import static io.ferrow.RustFunction.failureTag;
import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static io.ferrow.testing.Harness.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.BindingTest.Hop;
import io.ferrow.BindingTest.Label;
import io.ferrow.BindingTest.LongHop;
import io.ferrow.testing.Harness;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.OutputTag;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What becomes of errors, panics and values that do not fit. */
@SuppressWarnings("try")
@Tag("operator")
@Tag("portable")
class FailureTest {
  private static final TypeInformation<Tuple2<String, Integer>> PAIR =
      Types.TUPLE(Types.STRING, Types.INT);

  @SuppressWarnings("unchecked")
  private static AbstractThrowableAssert<?, ?> assertFails(
      RustFunction function, TypeInformation<?> type, Object value) {
    return assertThatThrownBy(() -> run(function, (TypeInformation<Object>) type, value))
        .isExactlyInstanceOf(FerrowException.class);
  }

  private static <T> List<String> failures(Harness<T> harness, OutputTag<Tuple2<T, String>> tag) {
    return harness.getSideOutput(tag).stream()
        .map(
            record ->
                record.getValue().f0
                    + "@"
                    + record.getTimestamp()
                    + record.getValue().f1.replaceFirst("Rust function \\w+( \\(.*?\\))?", ""))
        .collect(Collectors.toList());
  }

  @Test
  void anErrorNamesTheFunctionItsPlaceAndEveryCause() {
    assertFails(function("check"), Types.STRING, "x")
        .hasMessageMatching(
            "Rust function check \\(\\S+failing.rs:\\d+\\) returned an error: the count is"
                + " unreadable: invalid digit found in string");
  }

  @Test
  void aPanicNamesItsPlace() {
    assertFails(function("explode"), Types.STRING, "😀\0中")
        .hasMessageMatching(
            "Rust function explode \\(.*\\) panicked at \\S+failing.rs:\\d+:\\d+: boom: 😀\0中");
    assertFails(function("explode"), Types.STRING, "payload")
        .hasMessageContaining("the payload is not text");
  }

  @Test
  void setupAndDropCanFailToo() {
    assertFails(function("extract"), Types.STRING, "")
        .hasMessageContainingAll("extract", "could not be set up", "\"pattern\" is missing");
    assertFails(function("extract").withParameter("pattern", "("), Types.STRING, "")
        .hasMessageContaining("unclosed group");
    assertFails(function("panic_on_drop").withParameter("early", ""), Types.LONG, 1L)
        .hasMessageContainingAll("panic_on_drop", "panicked at", "set up badly");
    assertFails(function("panic_on_drop"), Types.LONG, 1L)
        .hasMessageContainingAll("panic_on_drop", "panicked at", "dropped");
  }

  @Test
  void oddTextArrivesIntactInNamesValuesAndErrors() throws Exception {
    TypeInformation<Row> type = row("名前 😀\0", Types.STRING);
    assertThat(((Row) run(function("odd_names"), type, Row.of("😀\0中")).get(0)).getField("名前 😀\0"))
        .isEqualTo("😀\0中");
    assertFails(function("odd_names"), type, Row.of("!😀\0中")).hasMessageEndingWith("不可 !😀\0中");
    assertFails(function("odd_names"), type, Row.of("\ud800"))
        .hasMessageContaining("lone UTF-16 surrogate");
  }

  @Test
  void aRetractionNeverBecomesANewRecord() throws Exception {
    TypeInformation<Row> hop = row("src", Types.STRING, "dst", Types.STRING);
    for (RowKind kind : List.of(RowKind.DELETE, RowKind.UPDATE_BEFORE)) {
      assertFails(function("route"), hop, Row.ofKind(kind, "a", "b"))
          .hasMessageContainingAll("route", "retraction", "#[ferrow(kind)]");
    }
    assertThat(run(function("route"), hop, Row.ofKind(RowKind.UPDATE_AFTER, "a", "b")))
        .containsExactly("a to b");
  }

  @Test
  void aNullNamesItsField() {
    assertFails(function("price"), ORDER, Row.of(1L, "a", null, 1, null))
        .hasMessageContainingAll("price", "field amount", "not an Option");
    assertFails(function("swap"), PAIR, Tuple2.of("a", null))
        .hasMessageContainingAll("swap", "field f1", "null");
    assertFails(function("swap"), Types.ROW(Types.STRING, Types.INT), Row.of("a", null))
        .hasMessageContainingAll("output", "field f0");
    assertFails(function("price"), ORDER, null).hasMessageContaining("null");
  }

  @Test
  void aWrongClassNamesTheFieldTheDeclaredTypeAndTheClassFound() {
    assertFails(function("is_paid"), row("id", Types.INT, "paid", Types.BOOLEAN), Row.of(1, 0))
        .hasMessageContaining(
            "field paid: it is declared as Boolean, but the value is a java.lang.Integer");
    // Unread, but a filter must copy it.
    assertFails(function("is_bulk"), ORDER, Row.of(1, "a", 1.0, 1, null))
        .hasMessageContainingAll("field id", "Long", "Integer");

    TypeInformation<Row> point = row("x", Types.INT, "y", Types.INT);
    TypeInformation<Row> trip =
        row("pos", point, "path", Types.LIST(point), "stops", Types.MAP(Types.STRING, point));
    Row good = Row.of(1, 2);
    assertFails(function("locate"), trip, Row.of(good, List.of(good, Row.of(1, 2L)), Map.of()))
        .hasMessageContainingAll("field path[1].y", "Long");
    assertFails(function("locate"), trip, Row.of(good, List.of(), Map.of(1, good)))
        .hasMessageContaining("field stops[0].key");
    assertFails(function("locate"), trip, Row.of(good, new Row[0], Map.of()))
        .hasMessageContainingAll("field path", "Row[]");
    assertFails(function("locate"), trip, Row.of(good, Arrays.asList(good, null), Map.of()))
        .hasMessageContainingAll("field path[1]", "null");
  }

  @Test
  void aRecordOfAnotherArityOrWithAnUnknownNameIsRefused() {
    assertFails(function("price"), ORDER, Row.of(1L, "a", 1.0, 1, null, "extra"))
        .hasMessageContaining("has 6 fields, but its type declares 5");
    assertFails(function("swap"), PAIR, Tuple3.of("a", 1, 2))
        .hasMessageContainingAll("Tuple3", "Tuple2");
    Row misspelt = Row.withNames();
    misspelt.setField("Note", "a");
    assertFails(function("price"), ORDER, misspelt).hasMessageContaining("field Note");
  }

  @Test
  void failuresGoToASideOutputAndTheRestGoesOn() throws Exception {
    OutputTag<Tuple2<String, String>> tag = failureTag("failed", Types.STRING);
    try (Harness<String> harness =
        Harness.open(function("check").withFailuresTo(tag), Types.STRING)) {
      harness.processElement("1", 1);
      harness.processElement("", 2);
      harness.processWatermark(2);
      harness.processElement("3", 3);
      harness.flush();
      assertThat(harness.events())
          .containsExactly(new StreamRecord<>(1L, 1), new Watermark(2), new StreamRecord<>(3L, 3));
      assertThat(failures(harness, tag))
          .containsExactly(
              "@2 returned an error: the count is unreadable: cannot parse integer from empty"
                  + " string");
    }
  }

  @Test
  void aRecordThatNoStreamCanHoldIsNeverDiverted() {
    assertFails(
            function("swap").withFailuresTo(failureTag("failed", PAIR)), PAIR, Tuple2.of("a", null))
        .hasMessageContaining("field f1");
    TypeInformation<Row> type = row("qty", Types.INT, "unread", row("a", Types.INT));
    assertFails(function("is_bulk"), type, Row.of(1, Row.of(1, 2)))
        .hasMessageContainingAll("is_bulk", "arity");
  }

  @Test
  void whatJavaCannotCarryInOrOutIsDivertedInOrder() throws Exception {
    TypeInformation<Hop> hops = Types.POJO(Hop.class);
    OutputTag<Tuple2<Hop, String>> hopTag = failureTag("failed", hops);
    try (Harness<Hop> harness = Harness.open(function("route").withFailuresTo(hopTag), hops)) {
      Hop nowhere = new Hop();
      nowhere.dst = null;
      harness.processElement(nowhere, 1);
      harness.processElement(new LongHop(), 2);
      harness.processElement(new Hop(), 3);
      harness.flush();
      assertThat(harness.values()).containsExactly("a to b");
      assertThat(harness.getSideOutput(hopTag))
          .map(record -> record.getValue().f0.getClass().getSimpleName() + record.getTimestamp())
          .containsExactly("Hop1", "LongHop2");
    }

    OutputTag<Tuple2<Integer, String>> tag = failureTag("failed", Types.INT);
    try (Harness<Integer> harness =
        Harness.open(
            function("labels").returning(Types.POJO(Label.class)).withFailuresTo(tag), Types.INT)) {
      harness.processElement(0, 1);
      harness.processElement(5, 2);
      harness.flush();
      assertThat(harness.values()).map(label -> ((Label) label).count).containsExactly(5);
      assertThat(failures(harness, tag))
          .singleElement()
          .asString()
          .startsWith("0@1 made an output that Java cannot hold: field count");
    }
  }

  @Test
  void aBatchFunctionFailsOneRecordOrAll() throws Exception {
    OutputTag<Tuple2<Long, String>> tag = failureTag("failed", Types.LONG);
    try (Harness<Long> harness =
        Harness.open(function("batch_size").withBatchRows(2).withFailuresTo(tag), Types.LONG)) {
      for (long number : new long[] {0, 1, -2, 3}) {
        harness.processElement(number, number);
      }
      assertThat(harness.events()).containsExactly(new StreamRecord<>(Tuple2.of(1L, 2), 1));
      assertThat(failures(harness, tag))
          .containsExactly(
              "0@0 returned an error: zero",
              "-2@-2 returned an error: a negative in the batch",
              "3@3 returned an error: a negative in the batch");
    }
    assertFails(function("short_batch"), Types.LONG, 1L)
        .hasMessageContaining("returned 0 results for a batch of 1");
  }

  @Test
  void aSwallowedFailureStillStopsTheNextCheckpoint() throws Exception {
    try (Harness<String> harness = Harness.open(function("check").withBatchRows(3), Types.STRING)) {
      harness.send("1");
      harness.send("x");
      assertThatThrownBy(() -> harness.send("3")).hasMessageContaining("unreadable");
      assertThatThrownBy(() -> harness.send("4")).hasMessageContaining("unreadable");
      assertThatThrownBy(harness::flush).hasMessageContaining("unreadable");
      assertThat(harness.values()).containsExactly(1L);
    }
  }
}
