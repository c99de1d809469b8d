package io.ferrow.windows;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.streamOf;
import static io.ferrow.windows.Windowing.READING;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RustFunction;
import io.ferrow.internal.operator.InFlight;
import io.ferrow.internal.protocol.Packs;
import io.ferrow.testing.Harness;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step's timestamps and watermarks, and what a shuffle's sums wait for. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
class EventTimeTest {
  /** Flink's default. */
  private static final long INTERVAL = 200;

  private static RustFunction timed(String name) {
    return function(name).withTimestampsFrom("time").withWatermarks(ofMillis(20));
  }

  private static Row at(long time) {
    return Row.of(1, 1L, 1L, time);
  }

  private static List<String> play(OneInputStreamOperatorTestHarness<Row, ?> harness)
      throws Exception {
    Readings readings = new Readings(new Random(1), 3);
    for (int step = 1; step <= 1000; step++) {
      harness.processElement(readings.next(), step);
      if (step % 70 == 0) {
        harness.processWatermark(step);
      }
      if (step % 30 == 0) {
        harness.setProcessingTime(step / 30 * INTERVAL);
      }
    }
    harness.processWatermark(Long.MAX_VALUE);
    harness.prepareSnapshotPreBarrier(0);
    return harness.getOutput().stream().map(String::valueOf).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reading", "has_value"})
  @SuppressWarnings("unchecked")
  void theyAreThoseOfFlinksOwnAssigner(String name) throws Exception {
    WatermarkStrategy<Row> strategy =
        WatermarkStrategy.<Row>forBoundedOutOfOrderness(ofMillis(20))
            .withTimestampAssigner((row, previous) -> row.getFieldAs(3));
    DataStream<Row> timed = streamOf(READING).assignTimestampsAndWatermarks(strategy);
    var flinks =
        timed
            .getExecutionEnvironment()
            .getStreamGraph()
            .getStreamNode(timed.getId())
            .getOperatorFactory();
    try (var java =
            new OneInputStreamOperatorTestHarness<Row, Row>(
                (StreamOperatorFactory<Row>) flinks, 1, 1, 0);
        var rust = Harness.open(timed(name), READING)) {
      java.getExecutionConfig().setAutoWatermarkInterval(INTERVAL);
      java.open();
      List<String> expected = play(java);
      assertThat(expected).filteredOn(it -> it.startsWith("Watermark")).hasSizeGreaterThan(20);
      assertThat(play(rust)).isEqualTo(expected);
    }
  }

  @Test
  void withNoWatermarksOfItsOwnTheInputsGoOn() throws Exception {
    try (var harness = Harness.open(function("dated").withTimestampsFrom("at"), Types.LONG)) {
      harness.send(-1234L);
      harness.processWatermark(7);
      harness.flush();
      assertThat(harness.events()).hasSize(2).endsWith(new Watermark(7));
      assertThat(((StreamRecord<?>) harness.events().get(0)).getTimestamp()).isEqualTo(-1234);
      assertThatThrownBy(
              () -> {
                harness.send(0L);
                harness.flush();
              })
          .hasMessageContainingAll("dated", "no event time", "at");
    }
  }

  @Test
  void aQuietStepIsIdleUntilItsNextWatermark() throws Exception {
    try (var harness = Harness.open(timed("reading").withIdleness(ofMillis(1000)), READING)) {
      harness.send(at(100));
      harness.processWatermarkStatus(WatermarkStatus.IDLE);
      for (long now = 0; now <= 3000; now += INTERVAL) {
        harness.setProcessingTime(now);
        InFlight.await(harness.getOperator());
        assertThat(now > 1000 || !harness.events().contains(WatermarkStatus.IDLE)).isTrue();
      }
      harness.send(at(200));
      harness.setProcessingTime(3000 + INTERVAL);
      harness.flush();
      assertThat(harness.events())
          .filteredOn(it -> !(it instanceof StreamRecord))
          .containsExactly(
              new Watermark(79), WatermarkStatus.IDLE, WatermarkStatus.ACTIVE, new Watermark(179));
    }
  }

  @Test
  void aFieldThatIsNoTimeIsRefused() {
    DataStream<Row> input = streamOf(READING);
    RustFunction reading = function("reading");
    assertThatThrownBy(() -> reading.withTimestampsFrom("when").applyTo(input))
        .hasMessageContaining("its output has only [key, value, gap, time]");
    assertThatThrownBy(() -> reading.withTimestampsFrom("key").applyTo(input))
        .hasMessageContaining("that is Integer");
    assertThatThrownBy(() -> reading.withWatermarks(ofMillis(1)).applyTo(input))
        .hasMessageContaining("needs withTimestampsFrom");
    assertThatThrownBy(() -> reading.withIdleness(ofMillis(1)).applyTo(input))
        .hasMessageContaining("needs withWatermarks");
    assertThatThrownBy(() -> timed("reading").then(timed("reading")).applyTo(input))
        .hasMessageContaining("keep one");
  }

  /** How many records and sums have left since the last time that this was asked. */
  private static int sent(Harness<Row> sender) {
    InFlight.await(sender.getOperator());
    int rows = sender.values().stream().mapToInt(pack -> Packs.rows((byte[]) pack)).sum();
    sender.getOutput().clear();
    return rows;
  }

  private static void send(Harness<Row> sender, long... times) throws Exception {
    for (long time : times) {
      sender.processElement(at(time), time);
    }
    sender.setProcessingTime(sender.getProcessingTime() + 1000);
    InFlight.await(sender.getOperator());
  }

  private static Harness<Row> sender() throws Exception {
    RustFunction tally = function("summed").inWindows(TumblingEventTimeWindows.of(ofMillis(10)));
    return Harness.openFirst(function("reading").keyBy("key").then(tally), READING);
  }

  @Test
  void aSumWaitsForItsWatermarkOrABarrier() throws Exception {
    try (var sender = sender()) {
      send(sender, 1, 2, 11, 12);
      assertThat(sent(sender)).isZero();
      sender.processWatermark(9);
      send(sender);
      assertThat(sender.events()).hasSize(2).endsWith(new Watermark(9));
      assertThat(sent(sender)).isOne();
      send(sender, 8, 9);
      assertThat(sent(sender)).as("late records").isEqualTo(2);
      sender.flush();
      assertThat(sent(sender)).isOne();
    }
  }

  @Test
  void nothingIsAddedUpOnceTheStreamHasBeenIdle() throws Exception {
    try (var sender = sender()) {
      send(sender, 1, 2);
      sender.processWatermarkStatus(WatermarkStatus.IDLE);
      assertThat(sender.events()).hasSize(2).endsWith(WatermarkStatus.IDLE);
      assertThat(sent(sender)).isOne();
      sender.processWatermarkStatus(WatermarkStatus.ACTIVE);
      send(sender, 3, 4);
      assertThat(sent(sender)).isEqualTo(2);
    }
  }

  @Test
  void norForAWhileOnceNoKeyHasComeTwice() throws Exception {
    try (var sender = sender().pipelined()) {
      for (int key = 0; key < 5000; key++) {
        sender.processElement(Row.of(key, 1L, 1L, 1L), 1);
      }
      sender.flush();
      assertThat(sent(sender)).isEqualTo(5000);
      send(sender, 3, 4);
      assertThat(sent(sender)).isEqualTo(2);
    }
  }
}
