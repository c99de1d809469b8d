package io.ferrow.windows;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustFunction;
import io.ferrow.RustPipeline;
import io.ferrow.state.KeyedHarness;
import io.ferrow.testing.Stalls;
import io.ferrow.windows.WindowPlay.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.GlobalWindows;
import org.apache.flink.streaming.api.windowing.assigners.ProcessingTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingProcessingTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.evictors.CountEvictor;
import org.apache.flink.streaming.api.windowing.evictors.Evictor;
import org.apache.flink.streaming.api.windowing.triggers.ContinuousEventTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.ContinuousProcessingTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.CountTrigger;
import org.apache.flink.streaming.api.windowing.triggers.PurgingTrigger;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every assigner and trigger gives what Flink's {@code WindowOperator} does, at any batch size and
 * with any budget, and each restores the other's snapshots.
 */
@Tag("operator")
@Tag("portable")
class WindowOperatorTest {
  /** A larger number looks further, at about a minute for each. */
  private static final int ROUNDS =
      Integer.parseInt(System.getenv().getOrDefault("WINDOW_ROUNDS", "1"));

  private static final List<WindowAssigner<?, ?>> ASSIGNERS =
      List.of(
          TumblingEventTimeWindows.of(ofMillis(50)),
          TumblingEventTimeWindows.of(ofMillis(40), ofMillis(-7)),
          SlidingEventTimeWindows.of(ofMillis(60), ofMillis(20)),
          SlidingEventTimeWindows.of(ofMillis(70), ofMillis(30), ofMillis(11)),
          SlidingEventTimeWindows.of(ofMillis(20), ofMillis(35)),
          EventTimeSessionWindows.withGap(ofMillis(12)),
          EventTimeSessionWindows.<Row>withDynamicGap(row -> row.<Long>getFieldAs(2)),
          TumblingProcessingTimeWindows.of(ofMillis(50), ofMillis(3)),
          SlidingProcessingTimeWindows.of(ofMillis(70), ofMillis(30)),
          ProcessingTimeSessionWindows.withGap(ofMillis(25)),
          // Flink fails to merge a session that ends at once.
          ProcessingTimeSessionWindows.<Row>withDynamicGap(
              row -> 2 + row.<Integer>getFieldAs(0) * 7),
          GlobalWindows.create());

  private static final List<String> BACKENDS =
      List.of("hashmap", "hashmap", "hashmap", "rocksdb", KeyedHarness.ROCKSDB_WITH_HEAP_TIMERS);

  private static List<Trigger<?, ?>> triggersFor(WindowAssigner<?, ?> assigner) {
    Trigger<?, ?> continuous =
        assigner.isEventTime()
            ? ContinuousEventTimeTrigger.of(ofMillis(15))
            : ContinuousProcessingTimeTrigger.of(ofMillis(15));
    Trigger<?, ?> count = CountTrigger.of(3);
    return assigner instanceof GlobalWindows
        ? List.of(count, count, PurgingTrigger.of(count), PurgingTrigger.of(continuous))
        : Arrays.asList(
            null,
            null,
            count,
            continuous,
            PurgingTrigger.of(assigner.getDefaultTrigger()),
            ASSIGNERS.indexOf(assigner) % 2 == 0
                ? PurgingTrigger.of(count)
                : PurgingTrigger.of(continuous));
  }

  static Stream<Arguments> windowings() {
    List<Arguments> all = new ArrayList<>();
    Random random = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      for (WindowAssigner<?, ?> assigner : ASSIGNERS) {
        List<Trigger<?, ?>> triggers = triggersFor(assigner);
        for (int i = 0; i < triggers.size(); i++) {
          // Each assigner meets the commutative aggregate under its own trigger.
          Twin twin = i == 0 ? Twin.SUMMED : Twin.values()[random.nextInt(4)];
          twin = assigner instanceof GlobalWindows && i == 1 ? Twin.LISTED : twin;
          Evictor<?, ?> evictor =
              twin == Twin.LISTED && (i == 1 || random.nextBoolean())
                  ? CountEvictor.of(4, random.nextBoolean())
                  : null;
          long lateness = random.nextBoolean() ? 0 : 45;
          Windowing windowing =
              new Windowing(
                  assigner, triggers.get(i), evictor, lateness, random.nextBoolean(), twin);
          all.add(Arguments.of(all.size(), BACKENDS.get(random.nextInt(5)), windowing));
        }
      }
    }
    return all.stream();
  }

  @ParameterizedTest
  @MethodSource("windowings")
  void asFlinksOwn(int seed, String backend, Windowing windowing) throws Exception {
    boolean hasTies =
        String.valueOf(windowing.trigger()).contains("Continuous")
            && !windowing.assigner().toString().contains("Tumbling");
    Operator java = new Operator(windowing::inJava, false);
    List<String> expected = WindowPlay.of(backend, seed, hasTies, List.of(java, java, java));
    assertThat(expected).filteredOn(line -> line.contains(" @")).hasSizeGreaterThan(10);

    Random random = new Random(seed);
    Operator roomy = rust(windowing, 256, Long.MAX_VALUE, false);
    Operator tight =
        rust(windowing, 1 + random.nextInt(40), random.nextInt(3) * 3000, random.nextBoolean());
    for (List<Operator> operators :
        List.of(List.of(roomy, tight, java), List.of(java, roomy, tight))) {
      List<String> actual = WindowPlay.of(backend, seed, hasTies, operators);
      int same =
          IntStream.range(0, Math.min(actual.size(), expected.size()))
              .takeWhile(i -> actual.get(i).equals(expected.get(i)))
              .map(i -> 1)
              .sum();
      assertThat(actual.stream().skip(same).limit(3))
          .as("from line %d of %s", same, windowing)
          .containsExactlyElementsOf(expected.stream().skip(same).limit(3).toList());
    }
  }

  static Stream<Windowing> slowWindowings() {
    return Stream.of(
        new Windowing(ASSIGNERS.get(0), null, null, 45, true, Twin.LISTED),
        Windowing.of(ASSIGNERS.get(2), Twin.SUMMED),
        new Windowing(ASSIGNERS.get(6), null, null, 45, false, Twin.TRAIL));
  }

  @ParameterizedTest
  @MethodSource("slowWindowings")
  void alsoWhenBatchesAreCutShort(Windowing windowing) throws Exception {
    Operator java = new Operator(windowing::inJava, false);
    List<String> expected = WindowPlay.of("hashmap", 3, false, List.of(java, java, java));
    int every = (int) expected.stream().filter(line -> line.contains(" @")).count() / 25;
    RustPipeline stalling = Stalls.after(windowing.inRust(), every);
    Operator rust = new Operator(input -> Stalls.planned(stalling.applyTo(input)), false, true);
    assertThat(WindowPlay.of("hashmap", 3, false, List.of(rust, rust, rust))).isEqualTo(expected);
    assertThat(Stalls.returns()).isGreaterThan(1);
  }

  private static Operator rust(
      Windowing windowing, int batchRows, long stateBytes, boolean survives) {
    RustFunction function = windowing.inRust().withBatchRows(batchRows).withStateBytes(stateBytes);
    boolean hasFailures = survives && windowing.twin() == Twin.TRAIL;
    return new Operator(
        (survives ? function.withFailuresDiscarded() : function)::applyTo, hasFailures);
  }
}
