package io.ferrow;

import static io.ferrow.testing.Cluster.collect;
import static io.ferrow.testing.Fixtures.function;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.Harness;
import io.ferrow.testing.SharedCluster;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failed record is lost only if the job says so, and a panic is a failure where that is safe. */
@SuppressWarnings("try")
@Timeout(120)
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class FailureOutputTest {
  private static final OutputTag<Tuple2<Long, String>> FAILED =
      RustFunction.failureTag("failed", Types.LONG);
  private static final String REFUSAL = "side output \"failed\", which nothing in the job reads";

  /** A thousand, of which a tenth are zero. With checkpoints, Flink restarts a job for ever. */
  private static DataStream<Long> divisors() {
    return Cluster.environment().enableCheckpointing(100).fromSequence(1, 1000).map(n -> n % 10);
  }

  private static SingleOutputStreamOperator<Long> quotients() {
    return function("divide").withFailuresTo(FAILED).applyTo(divisors());
  }

  @Test
  void aJobThatNeverAsksForItsFailuresIsRefusedOnTheClient() {
    assertThatThrownBy(() -> quotients().getExecutionEnvironment().getStreamGraph())
        .isInstanceOf(FerrowException.class)
        .hasMessageContainingAll("Rust function divide", REFUSAL, "withFailuresDiscarded()");

    DataStream<Row> routes =
        Fixtures.streamOf(Fixtures.row("from", Types.STRING, "to", Types.STRING));
    function("tally")
        .withFailuresTo(RustFunction.failureTag("failed", routes.getType()))
        .applyTo(routes.keyBy(route -> route, routes.getType()));
    assertThatThrownBy(() -> routes.getExecutionEnvironment().getStreamGraph())
        .hasMessageContaining(REFUSAL);
  }

  @Test
  void oneThatAsksAndDropsTheStreamIsRefusedWithNoRestart() {
    SingleOutputStreamOperator<Long> quotients = quotients();
    quotients.getSideOutput(FAILED);
    assertThatThrownBy(() -> collect(quotients)).hasStackTraceContaining(REFUSAL);
  }

  @Test
  void failuresMayBeReadBehindAShuffle() throws Exception {
    assertThat(collect(quotients().getSideOutput(FAILED).rebalance().map(it -> it.f1)))
        .hasSize(100)
        .allMatch(error -> error.matches(".*divide.*panicked at .*failing.rs.*divide by zero"));
  }

  @Test
  void aJobMayDiscardThemInSoManyWords() throws Exception {
    assertThat(collect(function("divide").withFailuresDiscarded().applyTo(divisors())))
        .hasSize(900);

    SingleOutputStreamOperator<Long> quotients = quotients();
    quotients.getSideOutput(FAILED).sinkTo(new DiscardingSink<>());
    assertThat(collect(quotients)).hasSize(900);

    RustFunction tooLarge = function("shout").withMaxRecordBytes(4).withFailuresDiscarded();
    assertThat(Harness.run(tooLarge, Types.STRING, "a", "too large", "b")).hasSize(2);
    assertThat(Harness.run(function("divide_later").withFailuresDiscarded(), Types.LONG, 0L, 3L))
        .containsExactly(4L);
  }

  /** Gives the results, and then the records that failed, in batches of two. */
  private static List<List<?>> outcomeOf(String name, long... divisors) throws Exception {
    RustFunction function = function(name).withFailuresTo(FAILED).withBatchRows(2);
    try (Harness<Long> harness = Harness.open(function, Types.LONG)) {
      for (long divisor : divisors) {
        harness.send(divisor);
      }
      harness.flush();
      return List.of(
          harness.values(),
          harness.getSideOutput(FAILED).stream().map(failure -> failure.getValue().f0).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"divide", "divide_shared", "divide_later", "divide_lazily"})
  void withNoMutableStateAPanicFailsOneRecord(String name) throws Exception {
    assertThat(outcomeOf(name, 0, 2, 3, 0, 4))
        .containsExactly(List.of(6L, 4L, 3L), List.of(0L, 0L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"divide_all", "divide_all_later"})
  void orOneBatchAsAnErrorDoes(String name) throws Exception {
    assertThat(outcomeOf(name, 2, 0, 3, 4)).containsExactly(List.of(4L, 3L), List.of(2L, 0L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"divide_in_place", "divide_in_cell", "divide_in_lock", "divide_in_checked_lock"})
  void withMutableStateItFailsTheJob(String name) {
    assertThatThrownBy(() -> outcomeOf(name, 1, 0, 1))
        .isInstanceOf(FerrowException.class)
        .hasMessageContaining(name)
        .hasMessageFindingMatch("panicked at|poisoned lock");
  }
}
