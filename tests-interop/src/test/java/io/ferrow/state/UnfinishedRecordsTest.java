package io.ferrow.state;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.streamOf;
import static io.ferrow.testing.Tasks.KEYS;
import static io.ferrow.testing.Tasks.QUICK;
import static io.ferrow.testing.Tasks.TASK;
import static io.ferrow.testing.Tasks.slow;
import static io.ferrow.testing.Tasks.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RustFunction;
import io.ferrow.internal.operator.InFlight;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.Harness;
import io.ferrow.testing.Harnesses;
import io.ferrow.testing.Stalls;
import io.ferrow.testing.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The records that a snapshot holds because their function has turned slow. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
class UnfinishedRecordsTest {
  private static final int ALL = QUICK + 100;

  private static OperatorSubtaskState turn(OneInputStreamOperatorTestHarness<Row, Object> harness)
      throws Exception {
    for (long id = 0; id < ALL; id++) {
      harness.processElement(task(id), id);
    }
    harness.prepareSnapshotPreBarrier(1);
    assertThat(InFlight.waiting(harness.getOperator())).isGreaterThan(80);
    return harness.snapshot(1, 0);
  }

  private static Harness<Row> open(RustFunction function, OperatorSubtaskState saved)
      throws Exception {
    return Harness.planned(function.applyTo(streamOf(TASK)), saved);
  }

  @Test
  void theyAreRestoredBeforeNewInputWithTheirTimes() throws Exception {
    try (Harness<Row> first = open(slow(function("work")), null);
        Harness<Row> second = open(function("work"), turn(first))) {
      second.processElement(task(ALL), ALL);
      second.getOperator().finish();
      var records = new ArrayList<>(first.getRecordOutput());
      records.addAll(second.getRecordOutput());
      assertThat(records).allMatch(it -> it.getTimestamp() == Tasks.idOf(it.getValue()));
      assertThat(records.stream().map(it -> it.getTimestamp()).toList())
          .isEqualTo(Tasks.ids(0, ALL + 1));
    }
  }

  @Test
  void aLaterSnapshotHasNoTraceOfThem() throws Exception {
    RustFunction brisk = function("work").withParameter("millis", "5");
    try (Harness<Row> first = open(brisk, null)) {
      for (long id = 0; id < QUICK + 150; id++) {
        first.send(task(id));
      }
      first.prepareSnapshotPreBarrier(1);
      OperatorSubtaskState holding = first.snapshot(1, 0);
      assertThat(holding.hasState()).isTrue();
      InFlight.flush(first.getOperator());
      assertThat(first.snapshot(2, 0).hasState()).isFalse();
      // One that may not return records finishes them as it opens.
      try (Harness<Row> second = open(function("work").withBatchRows(10), holding)) {
        assertThat(second.values()).hasSizeGreaterThan(50);
        assertThat(second.snapshot(2, 0).hasState()).isFalse();
      }
    }
  }

  @Test
  void aFilterAndAFailureGiveTheWholeRecord() throws Exception {
    OutputTag<Tuple2<Row, String>> failed = RustFunction.failureTag("failed", TASK);
    RustFunction odd = function("work_on_odd").withFailuresTo(failed);
    var slowJob = slow(odd).applyTo(streamOf(TASK));
    var quickJob = odd.applyTo(streamOf(TASK));
    slowJob.getSideOutput(failed).print();
    quickJob.getSideOutput(failed).print();
    List<Object> kept = new ArrayList<>();
    List<Object> failures = new ArrayList<>();
    try (Harness<Row> first = Harness.planned(slowJob, null);
        Harness<Row> second = Harness.planned(quickJob, turn(first))) {
      second.getOperator().finish();
      for (Harness<Row> harness : List.of(first, second)) {
        kept.addAll(harness.values());
        harness.getSideOutput(failed).forEach(it -> failures.add(it.getValue().f0));
      }
    }
    assertThat(kept)
        .isEqualTo(LongStream.range(0, ALL / 2).mapToObj(i -> task(2 * i + 1)).toList());
    assertThat(failures)
        .isEqualTo(LongStream.range(0, ALL / 10).mapToObj(i -> task(10 * i)).toList());
  }

  private static KeyedHarness<Row, Row> openKeyed(
      RustFunction function, String backend, OperatorSubtaskState saved, int subtasks, int index)
      throws Exception {
    // Java gives such keys numbers, which hold only in one subtask.
    KeyedStream<Row, Row> input =
        KeyedHarness.keyed(TASK, row -> Row.of(row.getField(0)), Fixtures.row("key", Types.LONG));
    OperatorSubtaskState share =
        saved == null
            ? null
            : AbstractStreamOperatorTestHarness.repartitionOperatorState(
                saved, KeyedHarness.KEY_GROUPS, 1, subtasks, index);
    return KeyedHarness.restore(
        input, in -> Stalls.planned(function.applyTo(in)), backend, share, subtasks, index);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void withAKeyTheyFollowItToAnotherSubtask(String backend) throws Exception {
    RustFunction work = function("work_by_row");
    List<Object> results = new ArrayList<>();
    OperatorSubtaskState saved;
    try (var harness = openKeyed(slow(work), backend, null, 1, 0)) {
      saved = turn(harness);
      results.addAll(Harnesses.takeValues(harness));
    }
    for (int index = 0; index < 2; index++) {
      try (var harness = openKeyed(work, backend, saved, 2, index)) {
        harness.getOperator().finish();
        assertThat(harness.getOutput()).isNotEmpty();
        results.addAll(Harnesses.takeValues(harness));
      }
    }
    for (long key = 0; key < KEYS; key++) {
      Long own = key;
      assertThat(
              results.stream()
                  .filter(it -> ((Row) it).getField("key").equals(own))
                  .map(Tasks::idOf)
                  .toList())
          .isEqualTo(Tasks.ids(0, (ALL - key + KEYS - 1) / KEYS));
    }
  }

  @Test
  void theInputMayChangeButNotTheFieldsThatAreRead() throws Exception {
    OperatorSubtaskState saved;
    try (Harness<Row> harness = open(slow(function("work")), null)) {
      saved = turn(harness);
    }
    assertThatThrownBy(() -> open(function("has_odd_id"), saved))
        .hasMessageContaining("the fields that it reads have changed")
        .hasMessageContaining("stop that job with a savepoint");
    var other = Fixtures.row("slow", Types.BOOLEAN, "id", Types.LONG, "key", Types.LONG);
    try (Harness<Row> harness = Harness.planned(function("work").applyTo(streamOf(other)), saved)) {
      harness.getOperator().finish();
      assertThat(Tasks.idOf(harness.values().get(harness.values().size() - 1))).isEqualTo(ALL - 1);
    }
  }
}
