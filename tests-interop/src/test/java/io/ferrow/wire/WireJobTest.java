package io.ferrow.wire;

import static io.ferrow.testing.Cluster.collect;
import static io.ferrow.testing.Cluster.environment;
import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static io.ferrow.testing.Fixtures.streamOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.JobAudit;
import io.ferrow.RustFunction;
import io.ferrow.SchemaMismatchException;
import io.ferrow.WireRow;
import io.ferrow.WireRowType;
import io.ferrow.WireRows;
import io.ferrow.testing.Harness;
import io.ferrow.testing.SharedCluster;
import java.util.List;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The functions that other tests give Rows to, on wire rows. */
@Tag("portable")
@Tag("operator")
@Timeout(120)
@ExtendWith(SharedCluster.class)
class WireJobTest {
  private static final TypeInformation<Row> ROUTE = row("to", Types.STRING, "from", Types.STRING);

  /** It has fields that {@code price} does not read, and the others in another order. */
  private static final TypeInformation<Row> SHUFFLED =
      row(
          "note",
          Types.STRING,
          "url",
          Types.STRING,
          "qty",
          Types.INT,
          "tags",
          Types.LIST(Types.STRING),
          "amount",
          Types.DOUBLE,
          "seen",
          Types.BOOLEAN,
          "user",
          Types.STRING,
          "id",
          Types.LONG);

  private static WireRow lastSeen;

  private static DataStream<Row> orders() {
    return environment()
        .fromSequence(1, 1000)
        .map(
            id ->
                Row.ofKind(
                    RowKind.values()[(int) (id % 4)],
                    id % 3 == 0 ? null : "!😀",
                    id % 5 == 0 ? null : "中é/".repeat((int) (id % 60)),
                    id.intValue() % 7,
                    List.of("a", "é"),
                    id / 4.0,
                    id % 2 == 0 ? null : true,
                    "zoë " + id % 50,
                    id),
            SHUFFLED);
  }

  @Test
  void aFunctionGivesWhatItGivesForRowsInEveryPairing() throws Exception {
    RustFunction price = function("price");
    DataStream<Row> plain = price.applyTo(orders());
    WireRowType priced = WireRowType.of(plain.getType());
    List<Row> expected = collect(plain);
    assertThat(expected).hasSize(1000);

    DataStream<WireRow> wire = price.applyTo(WireRows.fromRows(orders()).rebalance());
    assertThat(wire.getType()).isEqualTo(priced);
    JobAudit.of(wire.getExecutionEnvironment()).assertClean();
    assertThat(collect(WireRows.toRows(wire))).isEqualTo(expected);
    assertThat(collect(price.returning(priced.rowType()).<Row>applyTo(WireRows.fromRows(orders()))))
        .isEqualTo(expected);
    assertThat(collect(price.returning(priced).<WireRow>applyTo(orders())))
        .map(WireRow::toRow)
        .isEqualTo(expected);
  }

  @Test
  void neitherAChainNorAFilterCopies() throws Exception {
    WireRowType type = WireRowType.of(ORDER);
    WireRow bulk = type.fromRow(Row.of(1L, "ann", 1.0, 500, null));
    WireRow single = type.fromRow(Row.of(2L, "bo", 1.0, 1, null));
    DataStream<Boolean> isSame =
        WireRows.fromRows(environment().fromData(ORDER, bulk.toRow()))
            .map(row -> lastSeen = row, type)
            .map(row -> row == lastSeen, Types.BOOLEAN);
    assertThat(collect(isSame)).containsExactly(true);
    assertThat(Harness.run(function("is_bulk"), type, single, bulk)).singleElement().isSameAs(bulk);
  }

  @Test
  void aKeyedFunctionWithSideOutputAndFailures() throws Exception {
    DataStream<WireRow> routes =
        WireRows.fromRows(
            environment()
                .fromData(
                    ROUTE,
                    Row.of("b", "a"),
                    Row.of("b", "a"),
                    Row.of("x", "X"),
                    Row.of("error", "a")));
    OutputTag<Tuple2<WireRow, String>> failed = RustFunction.failureTag("failed", routes.getType());
    SingleOutputStreamOperator<Tuple2<String, Long>> tallied =
        function("tally").withFailuresTo(failed).applyTo(WireRows.keyBy(routes, "to", "from"));
    DataStream<WireRow> loops =
        tallied.getSideOutput(new OutputTag<>("loops", WireRowType.of(ROUTE)));
    assertThat(
            collect(
                tallied
                    .map(Object::toString)
                    .union(
                        loops.map(loop -> "loop from " + loop.getField("from")),
                        tallied.getSideOutput(failed).map(failure -> "failed " + failure.f0))))
        .containsExactlyInAnyOrder("(A,1)", "(A,2)", "(X,1)", "loop from X", "failed +I[error, a]");
  }

  public static class Label {
    public String label;
    public int count;
  }

  @Test
  void anOutputThatJavaCannotHoldFails() throws Exception {
    RustFunction boxed =
        function("boxed_label").returning(WireRowType.of(row("it", Types.POJO(Label.class))));
    assertThat(Harness.run(boxed, Types.INT, 5))
        .map(row -> ((WireRow) row).<Label>getField("it").count)
        .containsExactly(5);
    assertThatThrownBy(() -> Harness.run(boxed, Types.INT, 0))
        .hasMessageContaining("made an output that Java cannot hold: field count");
  }

  @Test
  void eachKeyGoesWhereAJavaJobSendsIt() throws Exception {
    for (List<String> fields :
        List.of(List.of("user"), List.of("id"), List.of("amount"), List.of("note", "qty"))) {
      var wire = WireRows.keyBy(WireRows.fromRows(orders()), fields.toArray(String[]::new));
      var java =
          orders()
              .map(order -> order, SHUFFLED) // The chain's copy answers by name.
              .keyBy(
                  order ->
                      fields.size() == 1
                          ? order.getField(fields.get(0))
                          : Row.of(order.getField(fields.get(0)), order.getField(fields.get(1))),
                  wire.getKeyType());
      assertThat(collect(wire.map(new Subtask<>(), Types.STRING).setParallelism(3)))
          .containsExactlyInAnyOrderElementsOf(
              collect(java.map(new Subtask<>(), Types.STRING).setParallelism(3)));
    }
  }

  private static final class Subtask<T> extends RichMapFunction<T, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public String map(T record) {
      return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() + " " + record;
    }
  }

  @Test
  void mistakesAreRefusedWhileTheJobIsBuilt() {
    DataStream<WireRow> routes = WireRows.fromRows(streamOf(ROUTE));
    assertThatThrownBy(() -> function("price").applyTo(routes))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContaining("amount");
    assertThatThrownBy(() -> WireRows.keyBy(routes, "too"))
        .hasMessageContaining("It has [to, from]");
    assertThatThrownBy(() -> WireRows.keyBy(routes)).hasMessageContaining("at least one field");
    assertThatThrownBy(() -> routes.map(it -> it).getType())
        .hasStackTraceContaining("declare a WireRowType");
    WireRow route = WireRowType.of(ROUTE).fromRow(Row.of("a", "b"));
    assertThatThrownBy(() -> environment().fromData(route))
        .hasStackTraceContaining("declare a WireRowType");

    DataStream<Row> one = streamOf(ROUTE);
    DataStream<Row> swapped = one.map(it -> it, row("from", Types.STRING, "to", Types.STRING));
    assertThatThrownBy(() -> WireRows.fromRows(one.union(swapped)))
        .hasMessageContaining("reads a union");
    assertThatThrownBy(() -> WireRows.fromRows(one).union(WireRows.fromRows(swapped)))
        .hasMessageContaining("different types");
  }
}
