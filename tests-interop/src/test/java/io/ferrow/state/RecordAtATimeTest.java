package io.ferrow.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustFunction;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.SharedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random uses of state and timers give what Flink gives a Java function, at any batch size. */
@Tag("operator")
@Tag("portable")
@SuppressWarnings("try")
@ExtendWith(SharedCluster.class)
class RecordAtATimeTest {
  private static final int STEPS = 6000;
  private static final List<Integer> BATCH_ROWS = List.of(1, 2, 7, 256);

  private interface Operator
      extends Function<KeyedStream<Row, Integer>, SingleOutputStreamOperator<?>> {}

  private static Operator rust(int batchRows, boolean hasTtl) {
    RustFunction script =
        Fixtures.function("script").withBatchRows(batchRows).withFlushDelay(Duration.ofMillis(1));
    for (String state : hasTtl ? List.of("value", "list", "map") : List.<String>of()) {
      script = script.withTtl(state, ScriptTwin.TTL);
    }
    return script::applyTo;
  }

  private static Operator java(boolean hasTtl) {
    return input -> input.process(new ScriptTwin(hasTtl), Types.STRING);
  }

  @ParameterizedTest
  @CsvSource({
    "hashmap, 3, false, false",
    "hashmap, 90, true, false",
    "hashmap, 20, false, true",
    "rocksdb with heap timers, 4, true, false",
    "rocksdb, 30, false, true"
  })
  void streaming(String backend, int keys, boolean hasTtl, boolean hasTies) throws Exception {
    List<String> expected = play(java(hasTtl), backend, keys, hasTies);
    assertThat(expected)
        .anyMatch(line -> line.contains(" timer "))
        .anyMatch(line -> line.contains(" alarm "));
    for (int rows : BATCH_ROWS) {
      assertSameLines(play(rust(rows, hasTtl), backend, keys, hasTies), expected, rows);
    }
  }

  /** Each result with its timestamp and the number of watermarks before it, then those aside. */
  private static List<String> play(Operator operator, String backend, int keys, boolean hasTies)
      throws Exception {
    KeyedStream<Row, Integer> input =
        KeyedHarness.keyed(Script.STEP, step -> step.getFieldAs(0), Types.INT);
    Function<KeyedStream<Row, Integer>, DataStream<?>> withAside =
        operator.andThen(
            result -> {
              result.getSideOutput(ScriptTwin.ASIDE);
              return result;
            });
    try (KeyedHarness<Integer, Row> harness = KeyedHarness.open(input, withAside, backend)) {
      feed(harness, new Random(keys), keys, hasTies);
      List<String> lines = new ArrayList<>();
      int watermarks = 0;
      for (Object event : harness.getOutput()) {
        watermarks += event instanceof Watermark ? 1 : 0;
        lines.add(event instanceof StreamRecord<?> it ? line(it) + " #" + watermarks : "" + event);
      }
      harness.getSideOutput(ScriptTwin.ASIDE).forEach(record -> lines.add(line(record)));
      // Flink leaves open which key's timer is first at one time. The sort is stable.
      lines.sort(Comparator.comparing(line -> hasTies ? line.split(" ")[0] : ""));
      return lines;
    }
  }

  private static void feed(
      KeyedHarness<Integer, Row> harness, Random random, int keys, boolean hasTies)
      throws Exception {
    long now = 1000;
    long ttlClock = 0;
    for (int step = 0; step < STEPS; step++) {
      harness.processElement(Script.step(random, keys, now, hasTies), step);
      // Busy stretches, with a watermark after most records, alternate with quiet ones.
      int odds = step / 500 % 2 == 0 ? 3 : 150;
      if (random.nextInt(odds) == 0) {
        now += 1 + random.nextInt(odds + 40);
        harness.processWatermark(now);
      }
      if (random.nextInt(200) == 0) {
        harness.setProcessingTime(Math.max(now, harness.getProcessingTime() + 1));
      }
      if (random.nextInt(300) == 0) {
        // A batch happens at one instant, so this clock moves between batches.
        harness.prepareSnapshotPreBarrier(0);
        ttlClock += random.nextInt(40);
        harness.setStateTtlProcessingTime(ttlClock);
      }
    }
    harness.processWatermark(Long.MAX_VALUE);
    harness.prepareSnapshotPreBarrier(0);
  }

  private static String line(StreamRecord<?> record) {
    return record.getValue() + (record.hasTimestamp() ? " @" + record.getTimestamp() : "");
  }

  @Test
  void batchMode() throws Exception {
    List<String> expected = runInBatchMode(java(false));
    assertThat(expected).anyMatch(line -> line.contains(" alarm "));
    for (int rows : List.of(1, 7, 256)) {
      assertSameLines(runInBatchMode(rust(rows, false)), expected, rows);
    }
  }

  private static List<String> runInBatchMode(Operator operator) throws Exception {
    Random random = new Random(1);
    // Some keys have a record or two, and others fill several batches.
    List<Row> steps =
        Stream.generate(() -> Script.step(random, 1 << random.nextInt(7), 1000, false))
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

  private static void assertSameLines(List<String> actual, List<String> expected, int rows) {
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      assertThat(actual.get(i)).as("line %d in batches of %d", i, rows).isEqualTo(expected.get(i));
    }
    assertThat(actual.size()).as("lines in batches of %d", rows).isEqualTo(expected.size());
  }
}
