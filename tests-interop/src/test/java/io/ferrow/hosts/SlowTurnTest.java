package io.ferrow.hosts;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Tasks.QUICK;
import static io.ferrow.testing.Tasks.TASK;
import static io.ferrow.testing.Tasks.slow;
import static io.ferrow.testing.Tasks.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustFunction;
import io.ferrow.internal.operator.InFlight;
import io.ferrow.state.KeyedHarness;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.Harness;
import io.ferrow.testing.Stalls;
import io.ferrow.testing.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A function that has taken no time turns to 50 ms a record. Twenty of those take a second. */
@Timeout(120)
@SuppressWarnings("try")
class SlowTurnTest {
  @RegisterExtension static final Hosts HOSTS = new Hosts();

  /** More than the batches in flight hold. */
  private static final int SLOW = 12_000;

  private static Harness<Row> open(Function<DataStream<Row>, DataStream<Object>> step)
      throws Exception {
    return Harness.<Row>planned(step.apply(Fixtures.streamOf(TASK)), null).pipelined();
  }

  /** A barrier waits for all that runs, from the first slow record on, as no mail runs here. */
  private static void assertBarrierIsQuick(OneInputStreamOperatorTestHarness<Row, Object> harness)
      throws Exception {
    for (long id = 0; id < QUICK + SLOW; id++) {
      if (id == QUICK) {
        InFlight.flush(harness.getOperator());
        harness.getOutput().clear();
      }
      harness.processElement(task(id), id);
    }
    harness.prepareSnapshotPreBarrier(1);
    harness.snapshot(1, 0);
    assertThat(harness.getOutput()).hasSizeBetween(2, 19);
    assertThat(InFlight.waiting(harness.getOperator()))
        .isEqualTo(SLOW - harness.getOutput().size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"jni", "sidecar", "worker"})
  void aBarrierWaitsForFewerThanTwentyRecords(String host) throws Exception {
    try (Harness<Row> harness = open(slow(HOSTS.in(host, "work"))::applyTo)) {
      assertBarrierIsQuick(harness);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jni", "sidecar", "worker"})
  void soItDoesIfALaterStepTurns(String host) throws Exception {
    RustFunction work = HOSTS.in(host, "work");
    try (Harness<Row> harness = open(work.then(work).then(slow(work))::applyTo)) {
      assertBarrierIsQuick(harness);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jni", "sidecar", "worker"})
  void soItDoesWithAKey(String host) throws Exception {
    RustFunction work = slow(HOSTS.in(host, "work_by_key"));
    var input = KeyedHarness.keyed(TASK, row -> row.<Long>getFieldAs(0), Types.LONG);
    try (var harness =
        KeyedHarness.open(input, in -> Stalls.planned(work.applyTo(in)), "hashmap")) {
      assertBarrierIsQuick(harness);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jni", "sidecar", "worker"})
  void recordsAndWatermarksKeepTheirOrder(String host) throws Exception {
    List<Object> expected = new ArrayList<>();
    boolean hasReturned = false;
    try (Harness<Row> harness = open(slow(HOSTS.in(host, "work"))::applyTo)) {
      for (long id = 0; id < 3 * QUICK; id++) {
        // Two short stretches are slow, and the second is among the records that have waited.
        Row task = Row.of(0L, id, id >= QUICK && id < QUICK + 10_000 && id % 5000 < 6, "");
        harness.processElement(task, id);
        expected.add(id + " at " + id);
        if (id % 3 == 0) {
          harness.processWatermark(id);
          expected.add(new Watermark(id));
        }
        hasReturned |= id == QUICK + SLOW && InFlight.waiting(harness.getOperator()) > 0;
      }
      harness.getOperator().finish();
      assertThat(hasReturned).isTrue();
      List<Object> events =
          harness.events().stream()
              .map(
                  it ->
                      it instanceof StreamRecord<?> record
                          ? Tasks.idOf(record.getValue()) + " at " + record.getTimestamp()
                          : it)
              .toList();
      assertThat(events).isEqualTo(expected);
    }
  }

  @Test
  void soItDoesAfterAFlatMap() throws Exception {
    try (Harness<Row> harness = open(function("thrice").then(slow(function("work")))::applyTo)) {
      for (long id = 0; id < QUICK + SLOW; id++) {
        if (id == QUICK) {
          InFlight.flush(harness.getOperator());
          harness.getOutput().clear();
        }
        harness.send(task(id));
      }
      harness.flush();
      assertThat(harness.values()).hasSizeBetween(3, 19);
    }
  }

  @Test
  void idlenessWaitsBehindTheRecordsAndDoesNotHurryThem() throws Exception {
    try (Harness<Row> harness = open(slow(function("work"))::applyTo)) {
      for (long id = 0; id < QUICK + 10; id++) {
        harness.send(task(id));
      }
      harness.processWatermarkStatus(WatermarkStatus.IDLE);
      harness.processWatermarkStatus(WatermarkStatus.ACTIVE);
      harness.send(task(0));
      assertThat(harness.events()).hasSizeLessThan(QUICK + 10);
      harness.getOperator().finish();
      assertThat(harness.events()).hasSize(QUICK + 13);
      assertThat(harness.events().subList(QUICK + 10, QUICK + 12))
          .containsExactly(WatermarkStatus.IDLE, WatermarkStatus.ACTIVE);
    }
  }

  @Test
  void aJobThatFixesItsBatchesKeepsThemWhole() throws Exception {
    try (Harness<Row> harness = open(slow(function("work")).withBatchRows(6)::applyTo)) {
      for (long id = QUICK; id < QUICK + 6; id++) {
        harness.send(task(id));
      }
      assertThat(harness.values()).hasSize(6);
    }
  }

  @Test
  void anOperatorBeforeItInItsChainIsHeldBack() throws Exception {
    try (Harness<Row> harness = open(slow(function("work"))::applyTo)) {
      int most = 0;
      for (long id = 0; id < 6 * QUICK; id++) {
        harness.send(Row.of(0L, id, id >= QUICK && id < QUICK + 6, ""));
        most = id % 1000 == 0 ? Math.max(most, InFlight.waiting(harness.getOperator())) : most;
      }
      assertThat(most).isBetween(QUICK, 2 * QUICK);
    }
  }
}
