package io.ferrow.state;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.SharedCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A {@code #[ferrow::reduce]} function is Java's {@code keyBy(...).reduce(...)}. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
@ExtendWith(SharedCluster.class)
class ReduceTest {
  private static final TypeInformation<Row> SPEND = row("card", Types.STRING, "cents", Types.LONG);

  private interface Step extends Function<KeyedStream<Row, String>, DataStream<?>> {}

  private static final Step JAVA =
      spends ->
          spends.reduce(
              (a, b) -> Row.of(b.getField(0), a.<Long>getFieldAs(1) + b.<Long>getFieldAs(1)));

  private static final Step RUST = spends -> function("add_spends").applyTo(spends);

  /** Runs the job that Flink plans, since it gives a reduce its operator only then. */
  private static Run run(
      Step step, String backend, RuntimeExecutionMode mode, long count, Path savepoint)
      throws Exception {
    DataStream<Row> spends =
        Run.environment(backend, 1)
            .setRuntimeMode(mode)
            .fromSequence(1, mode == RuntimeExecutionMode.BATCH ? count : Long.MAX_VALUE - 1)
            .uid("numbers")
            .flatMap(new Spends(count), SPEND)
            .uid("spends");
    DataStream<?> totals =
        step.apply(spends.keyBy(spend -> spend.<String>getFieldAs(0), Types.STRING));
    totals.getTransformation().setUid("totals");
    return new Run(totals.map(String::valueOf, Types.STRING), savepoint);
  }

  /** Gives the same spends in each run, and then idles. */
  private static final class Spends implements FlatMapFunction<Long, Row> {
    private static final long serialVersionUID = 1L;

    private long left;

    Spends(long count) {
      left = count;
    }

    @Override
    public void flatMap(Long number, Collector<Row> out) throws InterruptedException {
      if (left > 0) {
        out.collect(Row.of("card-" + left % 7, left--));
      } else {
        Thread.sleep(10);
      }
    }
  }

  private static List<String> inTurn(String backend, Path folder, Step... steps) throws Exception {
    List<String> lines = new ArrayList<>();
    Path savepoint = null;
    for (Step step : steps) {
      Run run = run(step, backend, RuntimeExecutionMode.STREAMING, 100, savepoint);
      savepoint = run.stop(100, folder);
      lines.addAll(run.lines());
    }
    return lines;
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void eachRestoresTheOthersSavepoint(String backend, @TempDir Path folder) throws Exception {
    assertThat(inTurn(backend, folder, JAVA, RUST, JAVA))
        .hasSize(300)
        .isEqualTo(inTurn(backend, folder, JAVA, JAVA, JAVA));
  }

  @Test
  void inBatchModeEachKeyGivesOnlyItsLastResult() throws Exception {
    List<String> expected = run(JAVA, "hashmap", RuntimeExecutionMode.BATCH, 1000, null).lines();
    assertThat(run(RUST, "hashmap", RuntimeExecutionMode.BATCH, 1000, null).lines())
        .hasSize(7)
        .isEqualTo(expected);
  }

  @Test
  void batchModeWithoutItsOwnBackendIsRefused() {
    StreamExecutionEnvironment env = Run.environment("hashmap", 1);
    env.configure(new Configuration().set(ExecutionOptions.USE_BATCH_STATE_BACKEND, false));
    DataStream<Row> spends =
        env.setRuntimeMode(RuntimeExecutionMode.BATCH).fromData(SPEND, Row.of("a", 1L));
    assertThatThrownBy(() -> function("add_spends").applyTo(spends, List.of("card")))
        .hasMessageContaining("turn on execution.batch-state-backend.enabled");
  }

  @Test
  void aRecordThatFailsLeavesTheResultSoFar() throws Exception {
    var spends = KeyedHarness.keyed(SPEND, spend -> spend.<String>getFieldAs(0), Types.STRING);
    try (var harness =
        KeyedHarness.open(
            spends, function("add_spends").withFailuresDiscarded()::applyTo, "hashmap")) {
      for (long cents : List.of(1L, Long.MAX_VALUE, 2L)) {
        harness.send(Row.of("a", cents));
      }
      assertThat(harness.take()).containsExactly(Row.of("a", 1L), Row.of("a", 3L));
    }
  }
}
