package io.ferrow.sql;

import static io.ferrow.sql.Queries.rows;
import static org.apache.flink.api.common.RuntimeExecutionMode.BATCH;
import static org.apache.flink.api.common.RuntimeExecutionMode.STREAMING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An aggregate equals its Java twin under each of the planner's ways to run one. */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class AggregateTest {
  private static final String GROUPED = "SELECT shop, %s(item) FROM sales GROUP BY shop";
  private static final String RETRACTING =
      """
      SELECT shop, %s(item) FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY customer ORDER BY id DESC) AS age FROM sales)
      WHERE age = 1 GROUP BY shop\
      """;
  private static final String HOPPING =
      """
      SELECT window_start, shop, %s(item)
      FROM TABLE(HOP(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND))
      GROUP BY window_start, window_end, shop\
      """;
  private static final String SESSIONS =
      "SELECT customer, %s(item) FROM sales GROUP BY customer, SESSION(ts, INTERVAL '1' SECOND)";
  private static final String SLIDING =
      """
      SELECT id, %s(item) OVER (PARTITION BY shop ORDER BY ts ROWS BETWEEN 3 PRECEDING AND CURRENT ROW)
      FROM sales\
      """;
  private static final Map<String, String> TWO_PHASE =
      Map.of(
          "table.exec.mini-batch.enabled", "true",
          "table.exec.mini-batch.size", "20",
          "table.exec.mini-batch.allow-latency", "1 s",
          "table.optimizer.agg-phase-strategy", "TWO_PHASE");

  static Stream<Arguments> plans() {
    return Stream.of(
        Arguments.of(RETRACTING, STREAMING, Map.of(), "favourite_RETRACT"),
        Arguments.of(RETRACTING, STREAMING, TWO_PHASE, "LocalGroupAggregate"),
        Arguments.of(HOPPING, STREAMING, Map.of(), "WindowAggregate"),
        Arguments.of(SESSIONS, STREAMING, Map.of(), "SessionGroupWindow"),
        Arguments.of(SLIDING, STREAMING, Map.of(), "OverAggregate"),
        Arguments.of(GROUPED, BATCH, Map.of(), "LocalSortAggregate"),
        Arguments.of(SLIDING, BATCH, Map.of(), "OverAggregate"));
  }

  @ParameterizedTest(name = "{1} {3}")
  @MethodSource("plans")
  void equalsJava(String sql, RuntimeExecutionMode mode, Map<String, String> options, String node)
      throws Exception {
    StreamTableEnvironment tables = sales(mode);
    options.forEach(tables.getConfig()::set);
    tables.createTemporarySystemFunction("twin", Twin.class);
    assertThat(tables.explainSql(sql.formatted("favourite"))).containsPattern(node);

    List<Row> expected = rows(tables.sqlQuery(sql.formatted("twin")));
    assertThat(expected).hasSizeGreaterThan(5);
    assertThat(rows(tables.sqlQuery(sql.formatted("favourite"))))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  /** Sales out of order, each at a time of its own, and a fifth of them of no item. */
  private static StreamTableEnvironment sales(RuntimeExecutionMode mode) {
    Random random = new Random(1);
    Row[] sales = new Row[300];
    for (int id = 0; id < sales.length; id++) {
      String item = random.nextInt(5) == 0 ? null : "茶" + random.nextInt(4);
      long millis = 1000L * random.nextInt(30) + id;
      sales[id] = Row.of(id, random.nextInt(8), random.nextInt(25), item, millis);
    }
    StreamExecutionEnvironment env = Cluster.environment().setRuntimeMode(mode);
    StreamTableEnvironment tables = Queries.tables(env);
    tables.createTemporaryView(
        "sales",
        env.fromData(
            List.of(sales),
            Types.ROW_NAMED(
                new String[] {"id", "shop", "customer", "item", "millis"},
                Types.INT,
                Types.INT,
                Types.INT,
                Types.STRING,
                Types.LONG)),
        Schema.newBuilder()
            .columnByExpression("ts", "CAST(TO_TIMESTAMP_LTZ(millis, 3) AS TIMESTAMP(3))")
            .watermark("ts", "ts - INTERVAL '1' MINUTE")
            .build());
    return tables;
  }

  @Test
  void whatAnAggregateLacksIsRefusedOnlyWhereItIsNeeded() throws Exception {
    StreamTableEnvironment tables = Queries.tables(Cluster.environment().setRuntimeMode(BATCH));
    String product = "SELECT checked_product(n) FROM (VALUES (2), (3), (%d)) AS t(n) WHERE n > %d";
    assertThat(rows(tables.sqlQuery(product.formatted(4, 0)))).containsExactly(Row.of(24L));
    assertThat(rows(tables.sqlQuery(product.formatted(4, 9)))).containsExactly(Row.of(1L));
    String distinct =
        "SELECT checked_product(DISTINCT n), COUNT(*) FROM (VALUES (2), (3), (2)) AS t(n)";
    assertThat(rows(tables.sqlQuery(distinct))).containsExactly(Row.of(6L, 3L));
    assertThatThrownBy(() -> rows(tables.sqlQuery(product.formatted(Long.MAX_VALUE, 0))))
        .hasStackTraceContaining("the product overflows");

    String updating =
        "SELECT checked_product(n) FROM (SELECT COUNT(*) AS n FROM sales GROUP BY shop)";
    assertThatThrownBy(() -> sales(STREAMING).sqlQuery(updating).execute())
        .hasStackTraceContaining("retract");
  }

  public static class Counts {
    @DataTypeHint("MAP<STRING, BIGINT>")
    public Map<String, Long> counts = new TreeMap<>();
  }

  public static class Twin extends AggregateFunction<String, Counts> {
    private static final long serialVersionUID = 1L;

    @Override
    public Counts createAccumulator() {
      return new Counts();
    }

    public void accumulate(Counts all, String text) {
      if (text != null) {
        all.counts.merge(text, 1L, Long::sum);
      }
    }

    public void retract(Counts all, String text) {
      if (text != null) {
        all.counts.merge(text, -1L, Long::sum);
      }
    }

    public void merge(Counts all, Iterable<Counts> others) {
      others.forEach(other -> other.counts.forEach((k, v) -> all.counts.merge(k, v, Long::sum)));
    }

    @Override
    public String getValue(Counts all) {
      return all.counts.entrySet().stream()
          .filter(entry -> entry.getValue() > 0)
          .max(
              Comparator.comparing(Map.Entry<String, Long>::getValue)
                  .thenComparing(Map.Entry::getKey))
          .map(Map.Entry::getKey)
          .orElse(null);
    }
  }
}
