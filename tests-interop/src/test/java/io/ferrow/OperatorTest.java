package io.ferrow;

import static io.ferrow.testing.Fixtures.TEXT;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Harness.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Harness;
import io.ferrow.testing.LogCapture;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When batches leave, and what their records keep. */
@SuppressWarnings("try")
@Tag("operator")
@Tag("portable")
class OperatorTest {
  /** With batches as large as a quick function's soon are. */
  private static RustFunction batched(String name) {
    return function(name).withBatchRows(256);
  }

  @Test
  void rowsLeaveBeforeAWatermarkWithTheirOwnTimestamps() throws Exception {
    try (Harness<Long> harness = Harness.open(batched("count_to"), Types.LONG)) {
      harness.processWatermark(1);
      harness.processElement(2L, 5);
      harness.processElement(1L, 15);
      harness.processWatermark(50);
      harness.send(1L);
      harness.processElement(0L, 55);
      harness.processWatermark(60);
      assertThat(harness.events()).containsExactly(new Watermark(1));
      harness.flush();
      assertThat(harness.events())
          .containsExactly(
              new Watermark(1),
              new StreamRecord<>(1L, 5),
              new StreamRecord<>(2L, 5),
              new StreamRecord<>(1L, 15),
              new Watermark(50),
              new StreamRecord<>(1L),
              new Watermark(60));
    }
  }

  @Test
  void aWatermarkAfterEachRowDoesNotSplitTheBatch() throws Exception {
    try (Harness<Long> harness = Harness.open(function("batch_size"), Types.LONG)) {
      for (long i = 1; i <= 2; i++) {
        harness.processElement(i, i);
        harness.processWatermark(i);
      }
      harness.flush();
      assertThat(harness.events())
          .containsExactly(
              new StreamRecord<>(Tuple2.of(1L, 2), 1),
              new Watermark(1),
              new StreamRecord<>(Tuple2.of(2L, 2), 2),
              new Watermark(2));
    }
  }

  @Test
  void noIdlenessOrBacklogMarkerOvertakesARow() throws Exception {
    try (Harness<Long> harness = Harness.open(batched("double"), Types.LONG)) {
      harness.send(1L);
      harness.processWatermarkStatus(WatermarkStatus.IDLE);
      harness.send(2L);
      harness.processRecordAttributes(new RecordAttributes(true));
      assertThat(harness.events())
          .containsExactly(
              new StreamRecord<>(2L),
              WatermarkStatus.IDLE,
              new StreamRecord<>(4L),
              new RecordAttributes(true));
    }
  }

  @Test
  void flushesOnRowCount() throws Exception {
    assertThat(run(function("batch_size").withBatchRows(2), Types.LONG, 1L, 2L, 3L))
        .containsExactly(Tuple2.of(1L, 2), Tuple2.of(2L, 2), Tuple2.of(3L, 1));
  }

  @Test
  void flushesOnBytesEvenIfTheyAreWatermarks() throws Exception {
    try (Harness<String> harness =
        Harness.open(batched("shout").withBatchBytes(100), Types.STRING)) {
      harness.send("a".repeat(60));
      assertThat(harness.values()).isEmpty();
      harness.send("b".repeat(1_000_000));
      assertThat(harness.values()).containsExactly("A".repeat(60), "B".repeat(1_000_000));
      harness.send("c");
      for (long i = 0; i < 20; i++) {
        harness.processWatermark(i);
      }
      assertThat(harness.events()).hasSize(23);
    }
  }

  @Test
  void aLoneRowLeavesWithinTheDelay() throws Exception {
    try (Harness<Long> harness = Harness.open(batched("double"), Types.LONG)) {
      for (int round = 1; round <= 2; round++) {
        harness.setProcessingTime(round * 100);
        harness.send(1L);
        harness.setProcessingTime(round * 100 + 9);
        assertThat(harness.values()).hasSize(round - 1);
        harness.setProcessingTime(round * 100 + 10);
        assertThat(harness.values()).hasSize(round);
      }
      assertThat(harness.getProcessingTimeService().getNumActiveTimers()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 500})
  void theDelayIsConfigurable(long millis) throws Exception {
    try (Harness<Long> harness =
        Harness.open(batched("double").withFlushDelay(Duration.ofMillis(millis)), Types.LONG)) {
      harness.setProcessingTime(0);
      harness.send(1L);
      harness.setProcessingTime(499);
      assertThat(harness.values()).hasSize(millis == 0 ? 1 : 0);
      harness.setProcessingTime(500);
      assertThat(harness.values()).containsExactly(2L);
    }
  }

  @Test
  void flushesOnceAtTheEndAndNotWhenCancelled() throws Exception {
    try (Harness<Long> harness = Harness.open(batched("double"), Types.LONG)) {
      harness.send(1L);
      harness.getOperator().finish();
      harness.flush();
      harness.setProcessingTime(1000);
      harness.send(2L);
      harness.getOperator().close();
      assertThat(harness.values()).containsExactly(2L);
    }
  }

  @Test
  void anOutputKeepsItsInputsKindUnlessTheFunctionSetsOne() throws Exception {
    for (RowKind kind : RowKind.values()) {
      assertThat(run(function("words"), TEXT, Row.ofKind(kind, "a 中")))
          .containsExactly(Row.ofKind(kind, "a"), Row.ofKind(kind, "中"));
    }
    assertThat(
            run(
                function("invert"),
                TEXT,
                Row.of("a"),
                Row.ofKind(RowKind.DELETE, "b"),
                Row.ofKind(RowKind.UPDATE_BEFORE, "c")))
        .containsExactly(
            Row.ofKind(RowKind.DELETE, "a"), Row.of("b"), Row.ofKind(RowKind.UPDATE_AFTER, "c"));
  }

  @Test
  void manyChunksKeepTheirOrderAndTimestamp() throws Exception {
    try (Harness<Long> harness = Harness.open(batched("count_to"), Types.LONG)) {
      harness.processElement(50_000L, 7);
      harness.flush();
      List<Object> events = harness.events();
      assertThat(events).hasSize(50_000);
      for (int i = 0; i < events.size(); i++) {
        assertThat(events.get(i)).isEqualTo(new StreamRecord<>(i + 1L, 7));
      }
    }
  }

  @Test
  void stateIsSetUpOnceForEachOperator() throws Exception {
    RustFunction extract =
        function("extract").withParameter("pattern", "[0-9]+|茶").withBatchRows(1);
    assertThat(run(extract, Types.STRING, "a12", "none", "緑茶"))
        .containsExactly(Tuple2.of("12", 1), Tuple2.of("茶", 3));
    assertThat(run(extract.withParameter("seen", "10"), Types.STRING, "7"))
        .containsExactly(Tuple2.of("7", 11));
    assertThat(run(extract, Types.STRING, "7")).containsExactly(Tuple2.of("7", 1));

    RustFunction model = function("model_prefix").withParameter("model", new byte[] {-1, 0, 1});
    assertThat(run(model, Types.INT, 2)).containsExactly((Object) new byte[] {-1, 0});
  }

  @Test
  void rustsLogReachesFlinks() throws Exception {
    try (LogCapture log = new LogCapture("ferrow.fixtures")) {
      run(function("chatty"), Types.STRING, "{} 😀\0");
      run(
          function("extract").withParameter("pattern", "a").withParameter("sean", "1"),
          Types.STRING);
      assertThat(log.lines())
          .hasSize(3)
          .startsWith("WARN [fixtures::kinds] saw {} 😀\0", "INFO [fixtures::kinds] from a thread");
      assertThat(log.lines().get(2))
          .startsWith("WARN")
          .endsWith("did not read its parameter \"sean\"");
    }
  }
}
