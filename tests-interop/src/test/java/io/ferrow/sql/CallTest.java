package io.ferrow.sql;

import static io.ferrow.sql.Queries.rows;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.math.BigDecimal;
import java.util.List;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Scalar and table functions in real queries. */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class CallTest {
  /** The cast makes this a union, whose rows come in any order. */
  private static final String TEXTS =
      "(VALUES ('绿 茶', 2), (CAST(NULL AS STRING), 1), ('', 3)) AS t(text, n)";

  private final StreamTableEnvironment tables = Queries.tables(Cluster.environment());

  private List<Row> query(String sql) throws Exception {
    return rows(tables.sqlQuery(sql));
  }

  @Test
  void nullsPassAndNumbersWiden() throws Exception {
    assertThat(
            query(
                "SELECT REPEATED(text, n), repeated(repeated('a', n), 2), folded(n) FROM " + TEXTS))
        .containsExactlyInAnyOrder(
            Row.of("绿 茶绿 茶", "aaaa", 4.0), Row.of(null, "aa", 2.0), Row.of("", "aaaaaa", 6.0));
    assertThat(query("SELECT repeated(NULL, 1), repeated('', 1), greet(ARRAY['a', 'b'])"))
        .containsExactly(Row.of(null, "", "你好 a and b"));
  }

  @Test
  void theTableApiCallsThemToo() throws Exception {
    Table texts = tables.sqlQuery("SELECT * FROM " + TEXTS);
    Table result =
        texts
            .joinLateral(call("tokens", $("text")))
            .select(call("repeated", $("word"), $("place").ifNull(0)));
    assertThat(rows(result)).containsExactly(Row.of("绿"), Row.of("茶茶"));
  }

  @Test
  void aRowBindsByNameInAnyOrder() throws Exception {
    String transfers =
        """
        (SELECT CAST(ROW('to', 7, 'from') AS ROW<payee STRING, unread INT, payer STRING>) AS it
         UNION ALL SELECT CAST(NULL AS ROW<payee STRING, unread INT, payer STRING>))\
        """;
    assertThat(query("SELECT reversed(it).payer, reversed(it) IS NULL FROM " + transfers))
        .containsExactlyInAnyOrder(Row.of("to", false), Row.of(null, true));
    assertThat(query("SELECT second_of(ROW(1, 'b'))")).containsExactly(Row.of("b"));
  }

  @Test
  void everyTypeComesBackAsItWent() throws Exception {
    String mixed =
        """
        CAST(ROW(TRUE, x'00ff', ARRAY[1, CAST(NULL AS INT)], MAP['é', ARRAY[CAST(5 AS BIGINT)]],
          CAST('12345678901234567890.1234' AS DECIMAL(30, 4)), DATE '2024-02-29', TIME '12:34:56',
          TIMESTAMP '1969-12-31 23:59:59.123456789', TO_TIMESTAMP_LTZ(1700000000123, 3))
        AS ROW<flag BOOLEAN, `bytes` BYTES, numbers ARRAY<INT>, counts MAP<STRING, ARRAY<BIGINT>>,
          wide DECIMAL(30, 4), on_day DATE, at_time TIME, local_at TIMESTAMP(9),
          instant_at TIMESTAMP_LTZ(3)>)\
        """;
    Row both = query("SELECT it, echo_mixed(it) FROM (SELECT " + mixed + " AS it)").get(0);
    assertThat(both.<Row>getFieldAs(1)).isEqualTo(both.getField(0));
    assertThat(both.getField(1).toString()).contains("12345678901234567890.1234", ".123456789");
  }

  @Test
  void aDecimalIsNeverRounded() throws Exception {
    assertThat(query("SELECT tenfold_price(1.234), tenfold_price(7)"))
        .containsExactly(Row.of(new BigDecimal("12.34"), new BigDecimal("70.00")));
    assertThatThrownBy(() -> query("SELECT tenfold_price(1.2345)"))
        .hasStackTraceContaining("too fine");
    assertThatThrownBy(() -> query("SELECT tenfold_price(1000)"))
        .hasStackTraceContaining("tenfold_price")
        .hasStackTraceContaining("DECIMAL(6, 2)");
  }

  @Test
  void aTableFunctionJoinsInnerAndOuter() throws Exception {
    assertThat(
            query(
                "SELECT n, word, place FROM "
                    + TEXTS
                    + " LEFT JOIN LATERAL TABLE(tokens(text)) ON TRUE"))
        .containsExactlyInAnyOrder(
            Row.of(2, "绿", 1), Row.of(2, "茶", 2), Row.of(1, null, null), Row.of(3, null, null));
    assertThat(
            query(
                """
                SELECT COUNT(*), SUM(b) FROM (VALUES (400)) AS t(n),
                  LATERAL TABLE(up_to(n)) AS x(a), LATERAL TABLE(up_to(a)) AS y(b)\
                """))
        .containsExactly(Row.of(400L * 401 / 2, 400L * 401 * 402 / 6));
  }

  @Test
  void onlyAFunctionThatOptsInIsFolded() throws Exception {
    String sql = "SELECT folded(2) AS a, process_id() AS b";
    String plan = tables.explainSql(sql);
    assertThat(plan.substring(plan.indexOf("Optimized Physical Plan")))
        .contains("process_id()")
        .doesNotContain("folded");
    boolean isInThisProcess = query(sql).get(0).equals(Row.of(4.0, ProcessHandle.current().pid()));
    assertThat(isInThisProcess).isEqualTo(!Boolean.getBoolean("ferrow.sidecar"));
  }

  @Test
  void anErrorFailsTheQuery() {
    assertThatThrownBy(() -> query("SELECT repeated('a', -1)"))
        .hasStackTraceContaining("Rust function repeated (")
        .hasStackTraceContaining("times is negative");
  }
}
