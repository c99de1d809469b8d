package io.ferrow.windows;

import static io.ferrow.testing.Cluster.collect;
import static io.ferrow.testing.Cluster.environment;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.windows.Windowing.LATE;
import static io.ferrow.windows.Windowing.READING;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RustFunction;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.Fixtures;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A pipeline's keyBy sends packs and sums, and its job gives what one with Flink's shuffle does.
 */
@Tag("operator")
@Tag("portable")
class ShuffleTest {
  private static final InMemoryReporter METRICS = InMemoryReporter.createWithRetainedMetrics();

  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      Cluster.start(METRICS.addToConfiguration(new Configuration()));

  private static final int SUBTASKS = 3;
  private static final WindowAssigner<?, ?> TUMBLING = TumblingEventTimeWindows.of(ofMillis(50));
  private static final WindowAssigner<?, ?> SLIDING =
      SlidingEventTimeWindows.of(ofMillis(70), ofMillis(30), ofMillis(11));

  /** A job's records, which each of its tasks can see. */
  private static List<Row> records;

  /** Each record's last field is its time, and a watermark follows some of them. */
  private static DataStream<Row> source(
      StreamExecutionEnvironment env, TypeInformation<Row> type, int between) {
    return env.fromSequence(0, records.size() - 1)
        .map(index -> records.get(index.intValue()), type)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Row>forGenerator(context -> new Marks(between))
                .withTimestampAssigner((row, none) -> row.getFieldAs(row.getArity() - 1)));
  }

  private static final class Marks implements WatermarkGenerator<Row> {
    private final int between;
    private long count;

    Marks(int between) {
      this.between = between;
    }

    @Override
    public void onEvent(Row row, long time, WatermarkOutput output) {
      if (++count % between == 0) {
        output.emitWatermark(new Watermark(time - Readings.AWAITED));
      }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private static final class Show<T> extends ProcessFunction<T, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(T value, Context ctx, Collector<String> out) {
      int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
      out.collect(subtask + " " + value + " @" + ctx.timestamp());
    }
  }

  private static <T> DataStream<String> shown(DataStream<T> stream) {
    return stream.process(new Show<>(), Types.STRING).setParallelism(stream.getParallelism());
  }

  private static List<String> lines(SingleOutputStreamOperator<?> windows, Windowing windowing)
      throws Exception {
    DataStream<String> lines = shown(windows.setParallelism(SUBTASKS));
    if (windowing.keepsLateRecords()) {
      lines =
          lines.union(
              windows
                  .getSideOutput(LATE)
                  .process(new Show<>(), Types.STRING)
                  .setParallelism(SUBTASKS));
    }
    return collect(lines).stream().sorted().toList();
  }

  static Stream<Windowing> windowings() {
    return Stream.of(
        new Windowing(TUMBLING, null, null, 0, true, Twin.SUMMED),
        new Windowing(SLIDING, null, null, 45, true, Twin.SUMMED),
        new Windowing(
            SlidingEventTimeWindows.of(ofMillis(20), ofMillis(35)),
            null,
            null,
            0,
            true,
            Twin.SUMMED),
        new Windowing(SLIDING, null, null, 45, true, Twin.TRAIL),
        new Windowing(
            EventTimeSessionWindows.withGap(ofMillis(12)), null, null, 45, true, Twin.LISTED),
        Windowing.of(
            EventTimeSessionWindows.<Row>withDynamicGap(row -> row.<Long>getFieldAs(2)),
            Twin.MIXED));
  }

  private static void assertAsInJava(Windowing windowing, RuntimeExecutionMode mode, int between)
      throws Exception {
    Readings readings = new Readings(new Random(between), 12);
    records = Stream.generate(readings::next).limit(12_000).toList();
    DataStream<Row> forJava = source(environment().setRuntimeMode(mode), READING, between);
    List<String> expected =
        lines(
            windowing.inJava(forJava.keyBy(row -> row.<Integer>getFieldAs(0), Types.INT)),
            windowing);
    DataStream<Row> forRust = source(environment(), READING, between);
    var windows = function("reading").keyBy("key").then(windowing.inRust()).applyTo(forRust);
    // A job may choose its mode after it has been put together.
    forRust.getExecutionEnvironment().setRuntimeMode(mode);
    assertThat(expected).hasSizeGreaterThan(500);
    assertThat(lines(windows, windowing)).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("windowings")
  void windowsAfterAShuffleAreJavas(Windowing windowing) throws Exception {
    assertAsInJava(windowing, RuntimeExecutionMode.STREAMING, 40);
  }

  @Test
  void soTheyAreWhenTheWatermarkLeaps() throws Exception {
    assertAsInJava(
        new Windowing(SLIDING, null, null, 45, true, Twin.SUMMED),
        RuntimeExecutionMode.STREAMING,
        5000);
  }

  @Test
  void soTheyAreInBatchMode() throws Exception {
    assertAsInJava(Windowing.of(SLIDING, Twin.SUMMED), RuntimeExecutionMode.BATCH, 40);
    var sessions = EventTimeSessionWindows.withGap(ofMillis(12));
    assertAsInJava(Windowing.of(sessions, Twin.TRAIL), RuntimeExecutionMode.BATCH, 40);
  }

  private static final List<String> KEYS =
      List.of("text flag tiny short int long float double char date".split(" "));

  private static final TypeInformation<Row> WIDE =
      Fixtures.row(
          "text",
          Types.STRING,
          "flag",
          Types.BOOLEAN,
          "tiny",
          Types.BYTE,
          "short",
          Types.SHORT,
          "int",
          Types.INT,
          "long",
          Types.LONG,
          "float",
          Types.FLOAT,
          "double",
          Types.DOUBLE,
          "char",
          Types.CHAR,
          "date",
          Types.LOCAL_DATE,
          "maybe",
          Types.STRING,
          "value",
          Types.LONG);

  private static Row wide(int seed) {
    Random random = new Random(seed * 7919L);
    String text = "é漢😀-".repeat(random.nextInt(40)) + random.nextInt();
    return Row.of(
        text,
        random.nextBoolean(),
        (byte) random.nextInt(),
        (short) random.nextInt(),
        random.nextInt(),
        random.nextLong(),
        (float) random.nextGaussian(),
        random.nextGaussian(),
        (char) random.nextInt(0xD000),
        LocalDate.ofEpochDay(random.nextInt(9999)),
        seed % 3 == 0 ? null : text,
        (long) seed);
  }

  /** With no memory, each window goes through Flink, which must find the key that Rust has made. */
  @Test
  void eachKeyGoesWhereJavasDoes() throws Exception {
    records = IntStream.range(0, 600).mapToObj(i -> wide(i % 200)).toList();
    List<List<String>> keys = new ArrayList<>(KEYS.stream().map(List::of).toList());
    keys.add(List.of("long", "maybe", "text", "flag", "tiny", "char", "float"));
    DataStream<Row> source = source(environment(), WIDE, Integer.MAX_VALUE);
    DataStream<String> all = null;
    List<String> expected = new ArrayList<>();
    for (List<String> fields : keys) {
      RustFunction values =
          function("values").inCountWindows(3).withStateBytes(0).withBatchRows(50);
      var windows =
          function("has_value").keyBy(fields.toArray(String[]::new)).then(values).applyTo(source);
      DataStream<String> lines = shown(windows.setParallelism(SUBTASKS)).map(it -> fields + it);
      all = all == null ? lines : all.union(lines);
      for (Row record : records) {
        Object[] key =
            fields.stream()
                .map(it -> record.getField(it.equals("maybe") ? 10 : KEYS.indexOf(it)))
                .toArray();
        int subtask =
            KeyGroupRangeAssignment.assignKeyToParallelOperator(
                key.length == 1 ? key[0] : Row.of(key), 128, SUBTASKS);
        expected.add(fields + "" + subtask + " " + record.getField(11) + " @" + Long.MAX_VALUE);
      }
    }
    assertThat(collect(all).stream().sorted().toList())
        .isEqualTo(expected.stream().sorted().toList());
  }

  @Test
  void aFixedSizeOfBatchHoldsAfterAShuffle() throws Exception {
    records = IntStream.range(0, 1000).mapToObj(i -> Row.of(i, 1L, 1L, 1L)).toList();
    RustFunction sizes = function("values_at_once").withBatchRows(10);
    var seen =
        function("reading")
            .keyBy("key")
            .then(sizes)
            .<Integer>applyTo(source(environment(), READING, 7));
    assertThat(collect(seen)).hasSize(1000).allMatch(size -> size <= 10);
  }

  @Test
  void aNullKeyIsNamed() {
    records = List.of(wide(0));
    DataStream<Row> source = source(environment(), WIDE, 1).rebalance();
    var passed = function("has_value").keyBy("maybe").then(function("has_value")).applyTo(source);
    assertThatThrownBy(() -> collect(passed))
        .hasStackTraceContaining("has no key")
        .hasStackTraceContaining("maybe");
  }

  @Test
  void aPanicInASumNamesTheWindowFunction() {
    records = List.of(Row.of(1, -2L, 1L, 1L));
    DataStream<Row> source = source(environment(), READING, 1).rebalance();
    var windows =
        function("reading")
            .keyBy("key")
            .then(function("summed").inWindows(TUMBLING))
            .applyTo(source);
    assertThatThrownBy(() -> collect(windows)).hasStackTraceContaining("Rust function summed (");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void windowsWithNoKeyHaveOneSubtask(boolean isInPipeline) throws Exception {
    records = IntStream.range(0, 100).mapToObj(i -> Row.of(i, 1L, 1L, (long) i)).toList();
    DataStream<Row> source = source(environment(), READING, Integer.MAX_VALUE).rebalance();
    source.getExecutionEnvironment().setParallelism(SUBTASKS);
    RustFunction tally = function("tally_all").inWindows(TUMBLING);
    var windows =
        isInPipeline ? function("reading").then(tally).applyTo(source) : tally.applyTo(source);
    assertThat(collect(shown(windows)))
        .containsExactly("0 0 0 49 50:50 @49", "0 0 50 99 50:50 @99");
  }

  /** What the window operator of a job with this many keys in each window has counted. */
  private static List<Long> received(String function, int keys, boolean isUnaligned)
      throws Exception {
    records =
        IntStream.range(0, 50_000)
            .mapToObj(i -> Row.of(i % keys, 1L, 1L, i % 997 == 0 ? -500 : i / 100L))
            .toList();
    StreamExecutionEnvironment env = environment();
    env.enableCheckpointing(3_600_000)
        .getCheckpointConfig()
        .enableUnalignedCheckpoints(isUnaligned);
    function("reading")
        .withFlushDelay(ofMillis(3_600_000))
        .keyBy("key")
        .then(function(function).inWindows(TUMBLING))
        .applyTo(source(env, READING, 5000))
        .sinkTo(new DiscardingSink<>());
    JobID job = env.execute().getJobID();
    return Stream.of("numRecordsIn", "ferrow.rowsIn", "numLateRecordsDropped")
        .map(
            name ->
                METRICS.findJobMetricGroups(job, "").stream()
                    .filter(
                        it ->
                            it.f0
                                .getMetricIdentifier(it.f1)
                                .endsWith("::" + function + ".0." + name))
                    .mapToLong(it -> ((Counter) it.f2).getCount())
                    .sum())
        .toList();
  }

  @Test
  void recordsTravelInPacksAndAreAddedUpWhereThatPays() throws Exception {
    List<Long> packed = received("trail", 10_000, false);
    assertThat(packed.get(0)).as("packs").isBetween(1L, 500L);
    assertThat(packed.subList(1, 3)).as("rows, and those dropped").containsExactly(50_000L, 45L);

    // Each of the 128 key groups has packs of its own, and those are short.
    assertThat(received("trail", 10_000, true).get(0)).isBetween(50_000L / 32, 3000L);

    List<Long> summed = received("summed", 10, false);
    assertThat(summed.get(1)).as("sums").isBetween(100L, 300L);
    assertThat(summed.get(2)).as("dropped").isEqualTo(45);
  }
}
