package io.ferrow.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustFunction;
import io.ferrow.examples.sessions.Clicks;
import io.ferrow.examples.sessions.Sessions;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code examples/sessions} equals its Java twin, however it is run. */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class SessionsTest {
  private static final int CLICKS = 6000;
  private static final Map<RuntimeExecutionMode, List<String>> TWIN =
      new EnumMap<>(RuntimeExecutionMode.class);

  private static final AtomicInteger FAILURES = new AtomicInteger();

  /** From this click on, the source crawls. */
  private static volatile long brakeAt;

  @BeforeAll
  static void runTheTwin() throws Exception {
    for (var mode : List.of(RuntimeExecutionMode.STREAMING, RuntimeExecutionMode.BATCH)) {
      TWIN.put(mode, run(Sessions::inJava, "hashmap", mode));
    }
    List<String> lines = TWIN.get(RuntimeExecutionMode.STREAMING);
    assertThat(lines).filteredOn(line -> line.startsWith("late")).hasSizeGreaterThan(100);
    assertThat(lines).filteredOn(line -> line.startsWith("session")).hasSizeGreaterThan(1000);
  }

  static Stream<Arguments> sizesAndBackends() {
    return Stream.of(1, 7, 256)
        .flatMap(rows -> Stream.of("hashmap", "rocksdb").map(it -> Arguments.of(rows, it)));
  }

  private static Function<DataStream<Row>, DataStream<String>> rust(int batchRows) {
    RustFunction sessions = Sessions.rustFunction().withBatchRows(batchRows);
    RustFunction hosted = Boolean.getBoolean("ferrow.sidecar") ? sessions.inSidecar() : sessions;
    return clicks -> Sessions.inRust(hosted, clicks);
  }

  private static DataStream<Row> clicks(StreamExecutionEnvironment env, boolean fails) {
    return Clicks.of(
        env.fromSequence(1, CLICKS)
            .setParallelism(1)
            .uid("numbers")
            .map(new Obstacle(fails))
            .setParallelism(1));
  }

  private static List<String> run(
      Function<DataStream<Row>, DataStream<String>> job, String backend, RuntimeExecutionMode mode)
      throws Exception {
    brakeAt = Long.MAX_VALUE;
    StreamExecutionEnvironment env = Run.environment(backend, 2).setRuntimeMode(mode);
    return sorted(new Run(job.apply(clicks(env, false)), null).lines());
  }

  private static List<String> sorted(List<String> lines) {
    return lines.stream().sorted().toList();
  }

  @ParameterizedTest
  @MethodSource("sizesAndBackends")
  void inBothModes(int batchRows, String backend) throws Exception {
    for (RuntimeExecutionMode mode : TWIN.keySet()) {
      assertThat(run(rust(batchRows), backend, mode)).as("%s", mode).isEqualTo(TWIN.get(mode));
    }
  }

  @ParameterizedTest
  @MethodSource("sizesAndBackends")
  void acrossAFailure(int batchRows, String backend) throws Exception {
    assertThat(sorted(runWithAFailure(batchRows, backend)))
        .isEqualTo(TWIN.get(RuntimeExecutionMode.STREAMING));
  }

  @Test
  void acrossAFailureWithAChangelog() throws Exception {
    assertThat(sorted(runWithAFailure(7, "hashmap", "state.backend.changelog.enabled")))
        .isEqualTo(TWIN.get(RuntimeExecutionMode.STREAMING));
  }

  /** Flink replays what was in flight before any watermark, so a late click may be on time. */
  @Test
  void afterAnUnalignedCheckpointEachClickStillCountsOnce() throws Exception {
    int clicks = 0;
    for (String line : runWithAFailure(7, "rocksdb", "execution.checkpointing.unaligned.enabled")) {
      clicks += line.startsWith("late") ? 1 : Integer.parseInt(line.split(" ")[5]);
    }
    assertThat(clicks).isEqualTo(CLICKS);
  }

  private static List<String> runWithAFailure(int batchRows, String backend, String... switchedOn)
      throws Exception {
    FAILURES.set(0);
    brakeAt = CLICKS / 3;
    StreamExecutionEnvironment env = Run.environment(backend, 2).enableCheckpointing(50);
    if (batchRows == 256) {
      env.getConfig().enableObjectReuse();
    }
    Configuration options = new Configuration();
    options.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
    options.setString("restart-strategy.fixed-delay.delay", "0 s");
    Stream.of(switchedOn).forEach(option -> options.setString(option, "true"));
    env.configure(options);

    // Flink's collecting sink is exactly-once.
    List<String> lines = Cluster.collect(rust(batchRows).apply(clicks(env, true)));
    assertThat(FAILURES).hasValue(1);
    return lines;
  }

  /** Java hands over to Rust, Rust to more of itself, and that back to Java. */
  @ParameterizedTest
  @MethodSource("sizesAndBackends")
  void acrossARescaleFromTwoToThree(int batchRows, String backend, @TempDir Path folder)
      throws Exception {
    List<Function<DataStream<Row>, DataStream<String>>> jobs =
        List.of(Sessions::inJava, rust(batchRows), rust(batchRows), Sessions::inJava);
    List<String> lines = new ArrayList<>();
    Path savepoint = null;
    for (int leg = 0; leg < jobs.size(); leg++) {
      boolean isLast = leg == jobs.size() - 1;
      brakeAt = isLast ? Long.MAX_VALUE : (leg + 1L) * CLICKS / 5;
      StreamExecutionEnvironment env = Run.environment(backend, leg < 2 ? 2 : 3);
      Run run = new Run(jobs.get(leg).apply(clicks(env, false)), savepoint);
      savepoint = isLast ? null : run.stop(200, folder);
      lines.addAll(run.lines());
    }
    assertThat(sorted(lines)).isEqualTo(TWIN.get(RuntimeExecutionMode.STREAMING));
  }

  /** Brakes the source. If it is to fail, it lets go after a checkpoint there, and fails later. */
  private static final class Obstacle implements MapFunction<Long, Long>, CheckpointListener {
    private static final long serialVersionUID = 1L;

    private final boolean fails;
    private int checkpointsWhileBraking;
    private boolean isBraking;

    Obstacle(boolean fails) {
      this.fails = fails;
    }

    @Override
    public Long map(Long number) throws InterruptedException {
      isBraking = number >= brakeAt;
      if (isBraking) {
        Thread.sleep(20);
      }
      if (fails && number == CLICKS * 2 / 3 && FAILURES.compareAndSet(0, 1)) {
        throw new IllegalStateException("injected");
      }
      return number;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
      if (fails && isBraking && ++checkpointsWhileBraking == 2) {
        brakeAt = Long.MAX_VALUE;
      }
    }
  }
}
