package io.ferrow;

import static io.ferrow.testing.Cluster.apart;
import static io.ferrow.testing.Cluster.collect;
import static io.ferrow.testing.Cluster.environment;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.Harness;
import io.ferrow.testing.LegacySource;
import io.ferrow.testing.Tasks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.Meter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs on one TaskManager, which must outlive every failure here. */
@Tag("portable")
@Timeout(120)
@SuppressWarnings("try")
@Tag("operator")
class JobTest {
  private static final InMemoryReporter METRICS = InMemoryReporter.createWithRetainedMetrics();

  @RegisterExtension
  static final MiniClusterExtension CLUSTER =
      Cluster.start(METRICS.addToConfiguration(new Configuration()));

  private static final BlockingQueue<Long> ARRIVED = new LinkedBlockingQueue<>();

  @Test
  void itIsChainedAndOneLibraryMayFollowItself() throws Exception {
    StreamExecutionEnvironment env = environment();
    DataStream<Long> counts = function("count_to").applyTo(env.fromSequence(1, 300));
    DataStream<Long> doubled = function("double").applyTo(counts);
    assertThat(env.getStreamGraph(false).getJobGraph().getNumberOfVertices()).isEqualTo(1);
    assertThat(collect(doubled)).hasSize(300 * 301 / 2).startsWith(2L, 2L, 4L).endsWith(598L, 600L);
  }

  @Test
  void itLeavesPartitioningAsAJavaMapWould() {
    List<UnaryOperator<DataStream<Long>>> steps =
        List.of(
            s -> s,
            s -> s.keyBy(i -> i),
            DataStream::broadcast,
            DataStream::rescale,
            s -> s.union(s.shuffle()));
    for (UnaryOperator<DataStream<Long>> step : steps) {
      for (int parallelism : List.of(1, 2)) {
        StreamExecutionEnvironment env = environment();
        DataStream<Long> input = step.apply(env.fromSequence(0, 1));
        DataStream<Long> java = input.map(i -> i).setParallelism(parallelism);
        DataStream<Long> rust = function("double").<Long>applyTo(input).setParallelism(parallelism);
        assertThat(partitioners(rust)).isEqualTo(partitioners(java)).isNotEmpty();
      }
    }
  }

  private static List<String> partitioners(DataStream<?> operator) {
    List<StreamEdge> edges =
        operator
            .getExecutionEnvironment()
            .getStreamGraph(false)
            .getStreamNode(operator.getId())
            .getInEdges();
    return edges.stream()
        .map(edge -> edge.getPartitioner().toString())
        .collect(Collectors.toList());
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMING", "BATCH"})
  void itRunsBehindAShuffle(RuntimeExecutionMode mode) throws Exception {
    DataStream<Long> keyed =
        environment()
            .setRuntimeMode(mode)
            .setParallelism(2)
            .fromSequence(1, 1000)
            .keyBy(i -> i % 7);
    List<Long> doubled = collect(function("double").<Long>applyTo(keyed));
    assertThat(doubled)
        .hasSize(1000)
        .doesNotHaveDuplicates()
        .allMatch(i -> i % 2 == 0 && i <= 2000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFilterAndItsFailuresEmitWholeOriginalsThoughUpstreamReusesThem(boolean objectReuse)
      throws Exception {
    StreamExecutionEnvironment env = environment();
    if (objectReuse) {
      env.getConfig().enableObjectReuse();
    }
    TypeInformation<Row> type = row("unread", Types.GENERIC(StringBuilder.class), "qty", Types.INT);
    DataStream<Row> orders =
        env.fromSequence(0, 0)
            .flatMap(
                (Long ignored, Collector<Row> out) -> {
                  StringBuilder unread = new StringBuilder();
                  Row reused = Row.ofKind(RowKind.DELETE, unread, 0);
                  for (int qty : new int[] {10, -1, 5, 20}) {
                    unread.append('x');
                    reused.setField(1, qty);
                    out.collect(reused);
                  }
                },
                type);
    OutputTag<Tuple2<Row, String>> tag = RustFunction.failureTag("failed", type);
    SingleOutputStreamOperator<Row> bulk = function("is_bulk").withFailuresTo(tag).applyTo(orders);
    DataStream<String> failed =
        bulk.getSideOutput(tag).map(pair -> pair.f0 + pair.f1.replaceAll(".*:", ""));
    assertThat(collect(bulk.map(Row::toString).union(failed)))
        .containsExactlyInAnyOrder(
            "-D[x, 10]", "-D[xxxx, 20]", "-D[xx, -1] the quantity is negative");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWrongClassNamesItsFieldInAChain(boolean objectReuse) {
    StreamExecutionEnvironment env = environment();
    if (objectReuse) {
      env.getConfig().enableObjectReuse();
    }
    DataStream<Row> invoices =
        apart(env.fromSequence(0, 0))
            .map(i -> Row.of(1, 0), row("id", Types.INT, "paid", Types.BOOLEAN));
    assertThatThrownBy(() -> collect(function("is_paid").applyTo(invoices)))
        .rootCause()
        .hasMessageContainingAll("paid", "Boolean", "Integer");
  }

  @Test
  void aPanicFailsItsJobAndTheTaskManagerRunsTheNext() throws Exception {
    assertThatThrownBy(
            () ->
                collect(function("explode").applyTo(apart(environment().fromData("fine", "bad")))))
        .rootCause()
        .isInstanceOf(FerrowException.class)
        .hasMessageContainingAll("explode", "failing.rs", "boom: bad");
    assertThat(collect(function("explode").applyTo(environment().fromData("fine"))))
        .containsExactly("fine");
  }

  @Test
  void anExceptionDownstreamComesBackThroughRustUnchanged() {
    DataStream<Long> endless =
        function("count_to").applyTo(apart(environment().fromData(Long.MAX_VALUE)));
    assertThatThrownBy(() -> collect(endless.filter(i -> 1 / (i - 100_000) > 1)))
        .rootCause()
        .isInstanceOf(ArithmeticException.class);
  }

  /** A legacy source also calls the operator from a thread other than the one that opened it. */
  @Test
  @SuppressWarnings("deprecation")
  void aRowFollowedBySilenceLeaves() throws Exception {
    DataStream<Long> lone = environment().addSource(new LoneRowSource());
    DataStream<Long> doubled = function("double").applyTo(lone);
    assertThat(collect(doubled.filter(i -> ARRIVED.add(i)))).containsExactly(42L);
  }

  @SuppressWarnings("deprecation")
  private static final class LoneRowSource implements LegacySource<Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public void run(SourceContext<Long> context) throws InterruptedException {
      synchronized (context.getCheckpointLock()) {
        context.collect(21L);
      }
      ARRIVED.take();
    }

    @Override
    public void cancel() {}
  }

  @Test
  void aFunctionHasMetricsOfItsOwnAndKnowsItsSubtask() throws Exception {
    StreamExecutionEnvironment env = environment();
    RustFunction metered =
        function("metered").withBatchRows(2000).withFlushDelay(Duration.ofHours(1));
    metered
        .then(function("double"))
        .applyTo(env.fromSequence(1, 3000))
        .sinkTo(new DiscardingSink<>());
    JobID job = env.execute().getJobID();

    // They are in the operator's own group, where a Java function's are.
    Map<String, Metric> own =
        METRICS.getMetricsByGroup(METRICS.findOperatorMetricGroups(job, "metered").get(0));
    assertThat(valueOf(own.get("sum"))).isEqualTo(3000 * 3001 / 2);
    assertThat(valueOf(own.get("unused"))).isZero();
    assertThat(((Meter) own.get("rate")).getCount()).isEqualTo(3000);
    assertThat(((Gauge<?>) own.get("last")).getValue()).isEqualTo(1500.0);
    Histogram sizes = (Histogram) own.get("sizes");
    assertThat(
            List.of(
                sizes.getCount(), sizes.getStatistics().getMin(), sizes.getStatistics().getMax()))
        .containsExactly(3000L, 3000L - 1023, 3000L);

    DataStream<Long> subtasks =
        metered.applyTo(environment().setParallelism(3).fromSequence(1, 9).rebalance());
    assertThat(collect(subtasks)).containsOnly(30L, 31L, 32L);
    assertThatThrownBy(() -> Harness.open(metered.withParameter("unused", "last"), Types.LONG))
        .hasMessageContaining("two kinds of metric with the name \"last\"");
  }

  @Test
  void metricsCountBatchesRowsBytesTimeAndErrors() throws Exception {
    StreamExecutionEnvironment env = environment();
    RustFunction check =
        function("check")
            .withBatchRows(2)
            .withFlushDelay(Duration.ofHours(1))
            .withFailuresDiscarded();
    check.applyTo(env.fromData("1", "x", "3")).sinkTo(new DiscardingSink<>());
    Map<String, Long> counts = operatorMetrics(env.execute().getJobID());
    assertThat(counts.remove("rustNanos")).isPositive();
    assertThat(counts.remove("batchesInFlight")).isZero();
    assertThat(counts.remove("rowsWaiting")).isZero();
    // Three records of 2 bytes with 19 of timestamp and framing, and the last watermark's 9.
    assertThat(counts)
        .isEqualTo(
            Map.of(
                "batches",
                2L,
                "rowsIn",
                3L,
                "rowsOut",
                2L,
                "bytesIn",
                72L,
                "bytesOut",
                16L,
                "errors",
                1L));
  }

  private static Map<String, Long> operatorMetrics(JobID job) {
    return METRICS.findJobMetricGroups(job, "").stream()
        .filter(metric -> metric.f0.getMetricIdentifier(metric.f1).endsWith(".ferrow." + metric.f1))
        .collect(Collectors.toMap(metric -> metric.f1, metric -> valueOf(metric.f2)));
  }

  @Test
  void aRecordThatHasWaitedIsCountedOnce() throws Exception {
    StreamExecutionEnvironment env = environment();
    long all = Tasks.QUICK + 10;
    Tasks.slow(function("work"))
        .applyTo(env.fromSequence(0, all - 1).map(Tasks::task, Tasks.TASK))
        .sinkTo(new DiscardingSink<>());
    assertThat(operatorMetrics(env.execute().getJobID()))
        .containsAllEntriesOf(Map.of("rowsIn", all, "rowsOut", all, "rowsWaiting", 0L));
  }

  @Test
  void eachStepOfAPipelineHasItsOwnMetrics() throws Exception {
    StreamExecutionEnvironment env = environment();
    function("check")
        .withFailuresDiscarded()
        .then(function("count_to"))
        .then(function("count_to"))
        .applyTo(env.fromData("1", "x", "3"))
        .sinkTo(new DiscardingSink<>());
    JobID job = env.execute().getJobID();

    Map<String, Long> counts =
        METRICS.findJobMetricGroups(job, "").stream()
            .map(metric -> Map.entry(metric.f0.getMetricIdentifier(metric.f1), metric.f2))
            .filter(metric -> metric.getKey().contains(".ferrow."))
            .collect(
                Collectors.toMap(
                    it -> it.getKey().split(".ferrow.")[1], it -> valueOf(it.getValue())));
    assertThat(List.of("", "step.check.", "step.count_to.", "step.count_to-2."))
        .allMatch(group -> counts.get(group + "rustNanos") > 0)
        .map(
            group ->
                Stream.of("rowsIn", "rowsOut", "errors").map(it -> counts.get(group + it)).toList())
        .containsExactly(
            List.of(3L, 7L, 1L), List.of(3L, 2L, 1L), List.of(2L, 4L, 0L), List.of(4L, 7L, 0L));
  }

  @Test
  void aKeyedFunctionReportsItsCacheAndItsShareOfManagedMemory() throws Exception {
    Map<String, Long> roomy = stateMetrics(function("hoard"), 1000, 10, 100);
    assertThat(roomy.get("stateMisses")).isEqualTo(10);
    assertThat(roomy.get("stateHits")).isEqualTo(990);
    assertThat(roomy.get("stateEvictions")).isZero();
    assertThat(roomy.get("stateBytes")).isBetween(100_000L, 200_000L);
    assertThat(roomy.get("stateBudgetBytes")).isGreaterThan(4 << 20);

    Map<String, Long> tight = stateMetrics(function("hoard").withStateBytes(50_000), 1000, 10, 100);
    assertThat(tight.get("stateBudgetBytes")).isEqualTo(50_000);
    assertThat(tight.get("stateBytes")).isLessThanOrEqualTo(50_000);
    assertThat(List.of("stateEvictions", "stateWriteBacks", "stateWriteBackNanos"))
        .allMatch(name -> tight.get(name) > 0);
  }

  @Test
  void stateThatCannotStayTakesNoShareOfManagedMemory() throws Exception {
    RustFunction expiring = function("hoard").withTtl("bytes", Duration.ofDays(1));
    assertThat(stateMetrics(expiring, 10, 10, 1).get("stateBudgetBytes")).isEqualTo(4 << 20);
  }

  @Test
  void whereNoKeyComesTwiceTheCacheStepsAside() throws Exception {
    Map<String, Long> metrics = stateMetrics(function("hoard"), 300_000, 300_000, 0);
    // Not even the last keys have stayed.
    assertThat(metrics.get("stateEvictions")).isEqualTo(300_000);
  }

  private static Map<String, Long> stateMetrics(
      RustFunction hoard, int records, int keys, long bytesEach) throws Exception {
    StreamExecutionEnvironment env = environment();
    var pairs =
        env.fromSequence(1, records)
            .map(i -> Tuple2.of((int) (i % keys), bytesEach), Types.TUPLE(Types.INT, Types.LONG));
    hoard.applyTo(pairs.keyBy(pair -> pair.f0, Types.INT)).sinkTo(new DiscardingSink<>());
    return METRICS.findJobMetricGroups(env.execute().getJobID(), "").stream()
        .filter(metric -> metric.f0.getMetricIdentifier(metric.f1).contains(".ferrow.state"))
        .collect(Collectors.toMap(metric -> metric.f1, metric -> valueOf(metric.f2)));
  }

  private static long valueOf(Metric metric) {
    return metric instanceof Counter counter
        ? counter.getCount()
        : ((Number) ((Gauge<?>) metric).getValue()).longValue();
  }
}
