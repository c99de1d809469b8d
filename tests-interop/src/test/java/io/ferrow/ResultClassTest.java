package io.ferrow;

import static io.ferrow.testing.Cluster.apart;
import static io.ferrow.testing.Cluster.collect;
import static io.ferrow.testing.Fixtures.function;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.SharedCluster;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A job that takes a function's Rows for POJOs is told which function, and what to add. */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
public class ResultClassTest {
  /** What {@code backwards} gives. */
  public static class Pair {
    public long a;
    public long b;

    long sum() {
      return a + b;
    }
  }

  private static final class Sum extends ProcessFunction<Pair, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(Pair pair, Context context, Collector<Long> out) {
      out.collect(pair.sum());
    }
  }

  private interface Reader extends Function<DataStream<Pair>, DataStream<?>> {}

  static List<Reader> readers() {
    return List.of(
        pairs -> pairs.map(pair -> pair.a),
        pairs -> pairs.rebalance().map(Pair::sum).startNewChain(),
        pairs -> pairs.shuffle().process(new Sum(), Types.LONG),
        pairs -> pairs.keyBy(pair -> pair.a, Types.LONG).reduce((one, other) -> one),
        pairs ->
            pairs.assignTimestampsAndWatermarks(
                WatermarkStrategy.<Pair>noWatermarks()
                    .withTimestampAssigner((pair, at) -> pair.a)));
  }

  private static DataStream<Pair> pairs(RustFunction function) {
    return function.applyTo(apart(Cluster.environment().fromSequence(1, 1)));
  }

  @ParameterizedTest
  @MethodSource("readers")
  void theErrorNamesTheFunctionAndAFixThatWorks(Reader reader) throws Exception {
    RustFunction function = function("backwards");
    assertThatThrownBy(() -> collect(reader.apply(pairs(function))))
        .hasStackTraceContaining(
            "Rust function backwards gives records of class " + Row.class.getName())
        .hasStackTraceContaining("Call .returning(TypeInformation.of(Pair.class)) before applyTo");
    assertThat(collect(reader.apply(pairs(function.returning(TypeInformation.of(Pair.class))))))
        .hasSize(1);
  }

  @Test
  void aSideOutputNeedsATagOfThatType() {
    TypeInformation<Row> route = Fixtures.row("from", Types.STRING, "to", Types.STRING);
    RustFunction tally = function("tally");
    DataStream<Pair> loops =
        tally
            .applyTo(
                apart(Cluster.environment().fromData(route, Row.of("a", "a")))
                    .keyBy(it -> it, route))
            .getSideOutput(tally.sideOutput("loops"));
    assertThatThrownBy(() -> collect(loops.map(Pair::sum)))
        .hasStackTraceContaining("to its side output \"loops\"")
        .hasStackTraceContaining("Read it with an OutputTag");
  }

  @Test
  void otherReadersAndOtherErrorsAreLeftAlone() throws Exception {
    DataStream<Object> anything =
        function("backwards").applyTo(apart(Cluster.environment().fromSequence(1, 1)));
    assertThat(collect(anything.map(Object::toString))).containsExactly("+I[1000, 1]");

    DataStream<Row> rows =
        function("backwards").applyTo(apart(Cluster.environment().fromSequence(1, 1)));
    assertThatThrownBy(() -> collect(rows.map(row -> (String) row.getField("a"))))
        .hasRootCauseInstanceOf(ClassCastException.class);
  }
}
