package io.ferrow.state;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Tasks.KEYS;
import static io.ferrow.testing.Tasks.QUICK;
import static io.ferrow.testing.Tasks.TASK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RestoreCheck;
import io.ferrow.RestoreVerdict;
import io.ferrow.RestoreVerdict.Outcome;
import io.ferrow.RustFunction;
import io.ferrow.testing.Command;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.SharedCluster;
import io.ferrow.testing.Tasks;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs whose function turns slow, and the snapshots that are taken then. */
@Tag("operator")
@Tag("portable")
@Timeout(120)
@ExtendWith(SharedCluster.class)
class SlowTurnJobTest {
  private static final int ALL = QUICK + 100;

  private static final AtomicLong READ = new AtomicLong();

  private interface Step extends Function<DataStream<Row>, SingleOutputStreamOperator<?>> {}

  /** The source gives the slow tasks at once, and then nothing. A line is a key and an id. */
  private static DataStream<String> job(Step step, int parallelism) {
    StreamExecutionEnvironment env = Run.environment("hashmap", 1);
    DataStream<Row> tasks =
        env.fromSequence(0, Long.MAX_VALUE - 1)
            .uid("numbers")
            .flatMap(
                (Long number, Collector<Row> out) -> {
                  if (number <= QUICK) {
                    Tasks.ids(number, number < QUICK ? number + 1 : ALL)
                        .forEach(id -> out.collect(Tasks.task(id)));
                  } else {
                    Thread.sleep(5);
                  }
                },
                TASK);
    return step.apply(tasks)
        .uid("work")
        .setParallelism(parallelism)
        .map(task -> ((Row) task).getField("key") + " " + Tasks.idOf(task), Types.STRING)
        .setParallelism(parallelism);
  }

  private static Step twin() {
    return tasks -> tasks.map(task -> task, TASK);
  }

  private static List<String> lines(long from, long to) {
    return Tasks.ids(from, to).stream().map(id -> id % KEYS + " " + id).toList();
  }

  /** Else its source would seem idle, and the records that it has not read would be late. */
  @Test
  void theTaskGoesOnReadingWhileRecordsWaitAndYetTheyDwindle() throws Exception {
    READ.set(0);
    DataStream<Row> tasks =
        Run.environment("hashmap", 1)
            .fromSequence(0, Long.MAX_VALUE - 1)
            .map(number -> Row.of(0L, READ.incrementAndGet(), number >= QUICK, ""), TASK);
    RustFunction work = function("work").withParameter("millis", "25").inSidecar();
    // Each line says how many records had been read by then.
    Run run = new Run(work.applyTo(tasks).map(task -> "" + READ.get(), Types.STRING), null);
    run.await(lines -> lines.size() > QUICK + 50);
    List<String> read = run.cancel();
    assertThat(Long.parseLong(read.get(QUICK + 50)) - Long.parseLong(read.get(QUICK + 20)))
        .isBetween(5L, 15L);
  }

  /** The lines of a job that is restored, up to the one of the last task. */
  private static List<String> rest(DataStream<String> job, Path savepoint) throws Exception {
    Run run = new Run(job, savepoint);
    run.await(lines -> lines.contains((ALL - 1) % KEYS + " " + (ALL - 1)));
    return run.cancel();
  }

  @Test
  void aSavepointPassesTheSlowRecordsAndOnlyRustRestoresIt(@TempDir Path folder) throws Exception {
    Run first = new Run(job(function("work").withParameter("millis", "200")::applyTo, 1), null);
    Path savepoint = first.savepoint(QUICK + 1, folder);
    List<String> before = first.cancel();
    assertThat(before).hasSizeLessThan(ALL).isEqualTo(lines(0, before.size()));

    List<String> after = rest(job(function("work")::applyTo, 1), savepoint);
    assertThat(after).isEqualTo(lines(ALL - after.size(), ALL));
    // The first job went on after its savepoint.
    assertThat(ALL - after.size()).isBetween(QUICK + 1, before.size());

    assertThatThrownBy(() -> new Run(job(twin(), 1), savepoint).lines())
        .rootCause()
        .hasMessageContaining("this operator would lose them");
    assertThatThrownBy(() -> new Run(job(function("work")::applyTo, 2), savepoint).lines())
        .rootCause()
        .hasMessageContaining("they keep their order only at the parallelism of 1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStopFinishesThemSoThatATwinRestores(
      boolean isChained, @TempDir Path folder, MiniCluster cluster) throws Exception {
    RustFunction work = function("work").withParameter("millis", "15");
    Step step = tasks -> work.applyTo(isChained ? tasks : tasks.rebalance());
    Run first = new Run(job(step, 1), null);
    Path savepoint = first.stop(QUICK + 1, folder);
    assertThat(first.lines()).isEqualTo(lines(0, ALL));
    Run second = new Run(job(twin(), 1), savepoint);
    second.awaitTasks(cluster);
    assertThat(second.cancel()).isEmpty();
  }

  @Test
  void theStoredFormatRestores() throws Exception {
    Path saved = Fixtures.built("tests-interop/data/savepoints/unfinished-records-1");
    List<String> after = rest(job(function("work")::applyTo, 1), saved);
    assertThat(after).hasSizeGreaterThan(80).isEqualTo(lines(ALL - after.size(), ALL));

    assertThat(verdictOn(function("work")::applyTo, saved)).isEqualTo(Outcome.UNKNOWN);
    assertThat(verdictOn(twin(), saved)).isEqualTo(Outcome.REFUSED);
    assertThat(Command.ferrow("savepoint", "list", saved.toString()).output())
        .contains("ferrow-unfinished-records-");
  }

  private static Outcome verdictOn(Step step, Path saved) throws Exception {
    DataStream<String> job = job(step, 1);
    return RestoreCheck.of(job.getExecutionEnvironment(), saved).verdicts().stream()
        .filter(it -> it.detail.contains("had not finished"))
        .map((RestoreVerdict it) -> it.outcome)
        .findAny()
        .orElseThrow();
  }

  /**
   * Such a barrier overtakes the packs, and those that have been taken may wait in the operator.
   */
  @Test
  void anUnalignedCheckpointAfterAKeyByIsRescaled(@TempDir Path folder, MiniCluster cluster)
      throws Exception {
    Function<RustFunction, Step> counting =
        work ->
            tasks -> {
              StreamExecutionEnvironment env = tasks.getExecutionEnvironment();
              env.configure(
                  Configuration.fromMap(
                      Map.of(
                          "state.checkpoints.dir",
                          folder.toUri().toString(),
                          "execution.checkpointing.externalized-checkpoint-retention",
                          "RETAIN_ON_CANCELLATION")));
              env.enableCheckpointing(Integer.MAX_VALUE)
                  .getCheckpointConfig()
                  .enableUnalignedCheckpoints();
              return function("work").keyBy("key").then(work).applyTo(tasks);
            };
    RustFunction work = function("work_by_key");
    Run first = new Run(job(counting.apply(work.withParameter("millis", "400")), 2), null);
    // A key has this many quick tasks at most.
    first.await(lines -> lines.stream().anyMatch(line -> line.endsWith(" " + (QUICK / KEYS + 1))));
    Path checkpoint = first.checkpoint(0, cluster);
    Set<String> missing = new HashSet<>(counts());
    first.cancel().forEach(missing::remove);
    assertThat(Command.ferrow("savepoint", "list", checkpoint.toString()).output())
        .contains("ferrow-unfinished-records-");

    Run second = new Run(job(counting.apply(work), 3), checkpoint);
    second.await(lines -> Set.copyOf(lines).containsAll(missing));
    second.stop(0, folder);
    assertThat(second.lines()).doesNotHaveDuplicates().isSubsetOf(counts());
  }

  private static Set<String> counts() {
    return Tasks.ids(0, ALL).stream()
        .map(id -> id % KEYS + " " + id / KEYS)
        .collect(Collectors.toSet());
  }
}
