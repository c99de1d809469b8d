package io.ferrow.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustFunction;
import io.ferrow.RustPipeline;
import io.ferrow.state.ScriptPlay.Operator;
import io.ferrow.state.ScriptPlay.Setting;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.Command;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.SharedCluster;
import io.ferrow.testing.Stalls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random uses of state and timers give what Flink gives a Java function, and leave the same in a
 * snapshot, at any batch size and with any budget.
 */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class RecordAtATimeTest {
  /** Room for the state of a few keys at most. */
  private static final long SMALL = 12_000;

  private static final long LARGE = Long.MAX_VALUE;

  private record Limits(int batchRows, long stateBytes) {}

  private static final List<Limits> LIMITS =
      List.of(
          new Limits(1, LARGE),
          new Limits(2, SMALL),
          new Limits(7, LARGE),
          new Limits(7, 0),
          new Limits(256, SMALL),
          new Limits(256, LARGE));

  private static RustFunction rust(Limits limits, boolean hasTtl) {
    RustFunction script =
        Fixtures.function("script")
            .withBatchRows(limits.batchRows)
            .withStateBytes(limits.stateBytes)
            .withFlushDelay(Duration.ofMillis(1));
    for (String state :
        hasTtl ? List.of("value", "list", "map", "joined", "mean") : List.<String>of()) {
      script = script.withTtl(state, ScriptTwin.TTL);
    }
    return script;
  }

  private static Operator java(boolean hasTtl) {
    return input -> input.process(new ScriptTwin(hasTtl), Types.STRING);
  }

  @ParameterizedTest
  @CsvSource({
    "hashmap, 3, false, false, false",
    "hashmap, 90, true, false, true",
    "hashmap, 20, false, true, true",
    "rocksdb with heap timers, 4, true, false, false",
    "rocksdb with heap timers, 8, false, false, true",
    "rocksdb, 30, false, true, false"
  })
  void streaming(String backend, int keys, boolean hasTtl, boolean hasTies, boolean hasFailures)
      throws Exception {
    Setting setting = new Setting(backend, keys, hasTtl, hasTies, hasFailures, false);
    List<String> expected = ScriptPlay.of(setting, java(hasTtl), java(hasTtl));
    for (String word : List.of(" timer ", " alarm ", "a timer in EVENT", "a timer in PROCESSING")) {
      assertThat(expected).anyMatch(line -> line.contains(word));
    }
    for (Limits limits : LIMITS) {
      RustFunction script = rust(limits, hasTtl);
      Operator rust = (hasFailures ? script.withFailuresDiscarded() : script)::applyTo;
      // With the other sizes, Rust restores what Java wrote.
      Operator first = limits.batchRows == 2 ? java(hasTtl) : rust;
      assertSameLines(ScriptPlay.of(setting, first, rust), expected, limits);
    }
  }

  @ParameterizedTest
  @CsvSource({"hashmap, 20, 9223372036854775807", "rocksdb, 6, 0"})
  void batchesThatAreCutShort(String backend, int keys, long stateBytes) throws Exception {
    Setting setting = new Setting(backend, keys, false, false, true, true);
    RustFunction script = Fixtures.function("script").withStateBytes(stateBytes);
    RustPipeline stalling = Stalls.after(script.withFailuresDiscarded(), 70);
    Operator rust = input -> Stalls.planned(stalling.applyTo(input));
    assertSameLines(
        ScriptPlay.of(setting, rust, rust), ScriptPlay.of(setting, java(false), java(false)), null);
    assertThat(Stalls.returns()).isGreaterThan(5);
  }

  @Test
  void batchMode() throws Exception {
    List<String> expected = runInBatchMode(java(false));
    assertThat(expected).anyMatch(line -> line.contains(" alarm "));
    for (Limits limits : List.of(new Limits(1, LARGE), new Limits(7, 0), new Limits(256, LARGE))) {
      assertSameLines(
          runInBatchMode(rust(limits, false).withFailuresDiscarded()::applyTo), expected, limits);
    }
  }

  private static List<String> runInBatchMode(Operator operator) throws Exception {
    Random random = new Random(1);
    // Some keys have a record or two, and others fill several batches.
    List<Row> steps =
        Stream.generate(
                () ->
                    random.nextInt(5) == 0
                        ? Script.failingStep(random, 1 << random.nextInt(7), 1000, false)
                        : Script.step(random, 1 << random.nextInt(7), 1000, false))
            .limit(3000)
            .toList();
    DataStream<Row> source =
        Cluster.environment()
            .setRuntimeMode(RuntimeExecutionMode.BATCH)
            .fromSequence(0, steps.size() - 1)
            .assignTimestampsAndWatermarks(
                WatermarkStrategy.<Long>noWatermarks()
                    .withTimestampAssigner((index, none) -> index))
            .map(index -> steps.get(index.intValue()), Script.STEP);
    return Cluster.collect(
        operator
            .apply(source.keyBy(step -> step.<Integer>getFieldAs(0), Types.INT))
            .map(String::valueOf, Types.STRING));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void stopWithDrain(String backend, @TempDir Path folder) throws Exception {
    List<String> expected = drain(java(false), backend, folder);
    assertThat(expected).anyMatch(line -> line.contains(" timer "));
    assertThat(expected).anyMatch(line -> line.startsWith("mean {"));
    for (Limits limits : List.of(new Limits(7, SMALL), new Limits(256, LARGE))) {
      assertSameLines(drain(rust(limits, false)::applyTo, backend, folder), expected, limits);
    }
  }

  /** The results of a job with no watermark before the last, and then its savepoint's entries. */
  private static List<String> drain(Operator operator, String backend, Path folder)
      throws Exception {
    Random random = new Random(2);
    // Nothing may depend on the wall clock.
    List<Row> steps =
        Stream.generate(() -> Script.step(random, 10, 1000, false))
            .filter(step -> !step.<Boolean>getFieldAs(2) && !step.getField(1).equals("setAlarm"))
            .limit(2000)
            .collect(Collectors.toList());
    steps.add(Row.of(0, "get", false, 0, 0L));
    DataStream<Row> source =
        Run.environment(backend, 1)
            .fromSequence(0, Long.MAX_VALUE - 1)
            .flatMap(
                (Long index, Collector<Row> out) -> {
                  if (index < steps.size()) {
                    out.collect(steps.get(index.intValue()));
                  } else {
                    Thread.sleep(10);
                  }
                },
                Script.STEP);
    var results = operator.apply(source.keyBy(step -> step.<Integer>getFieldAs(0), Types.INT));
    Run run = new Run(results.uid("script").map(String::valueOf, Types.STRING), null);
    // Each of these verbs gives one line, and the last step is one of them.
    List<String> seeing =
        List.of("get take list drain lookup isEmpty entries joined mean".split(" "));
    int lines = (int) steps.stream().filter(step -> seeing.contains(step.getField(1))).count();
    Path savepoint = run.drain(lines, folder);
    return Stream.concat(run.lines().stream(), entriesOf(savepoint)).toList();
  }

  private static Stream<String> entriesOf(Path savepoint) throws Exception {
    List<String> entries = new ArrayList<>();
    for (String state :
        List.of("value", "list", "joined", "mean", "_timer_state/event_user-timers")) {
      Command dump = Command.ferrow("savepoint", "dump", savepoint.toString(), "--state", state);
      assertThat(dump.status()).as(dump.message()).isZero();
      dump.output().lines().sorted().forEach(line -> entries.add(state + " " + line));
    }
    return entries.stream();
  }

  private static void assertSameLines(List<String> actual, List<String> expected, Limits limits) {
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      assertThat(actual.get(i)).as("line %d with %s", i, limits).isEqualTo(expected.get(i));
    }
    assertThat(actual.size()).as("lines with %s", limits).isEqualTo(expected.size());
  }
}
