package io.ferrow.state;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustFunction;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A keyed step has the same savepoint with steps after it as without. */
@SuppressWarnings("try")
@Tag("operator")
@Tag("portable")
class FusedStateTest {
  private interface Steps extends Function<KeyedStream<Row, String>, DataStream<?>> {}

  private static KeyedHarness<String, Row> restore(
      Steps steps, String backend, OperatorSubtaskState snapshot) throws Exception {
    KeyedStream<Row, String> spends =
        KeyedHarness.keyed(
            row("user", Types.STRING, "total", Types.DOUBLE),
            spend -> spend.getFieldAs(0),
            Types.STRING);
    return KeyedHarness.restore(spends, steps, backend, snapshot, 1, 0);
  }

  @ParameterizedTest
  @CsvSource({"hashmap, 1", "hashmap, 60", "rocksdb, 262144"})
  void stateAndTimersGoBothWays(String backend, int batchBytes) throws Exception {
    RustFunction sum = function("running_sum").withBatchRows(100).withBatchBytes(batchBytes);
    // Fetches, writes and timers pass through a step that takes whole batches, and may fill its
    // chunk.
    Steps fused = sum.then(function("describe_spend")).then(function("nap_words"))::applyTo;
    OperatorSubtaskState snapshot;
    try (var alone = restore(sum::applyTo, backend, null)) {
      alone.processElement(Row.of("a", 1.0), 0);
      snapshot = alone.checkpoint();
    }
    try (var withSteps = restore(fused, backend, snapshot)) {
      withSteps.processElement(Row.of("b", 5.0), 3);
      withSteps.processWatermark(10);
      withSteps.processElement(Row.of("a", 2.0), 20);
      snapshot = withSteps.checkpoint();
      assertThat(withSteps.getOutput())
          .containsExactly(
              new StreamRecord<>("b", 3),
              new StreamRecord<>("5", 3),
              new StreamRecord<>("a", 10),
              new StreamRecord<>("1", 10),
              new Watermark(10),
              new StreamRecord<>("a", 20),
              new StreamRecord<>("3", 20));
    }
    try (var alone = restore(sum::applyTo, backend, snapshot)) {
      alone.processWatermark(30);
      assertThat(alone.take()).isEqualTo(List.of(Row.of(5.0, "b"), Row.of(3.0, "a")));
    }
  }
}
