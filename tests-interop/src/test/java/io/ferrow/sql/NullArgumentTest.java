package io.ferrow.sql;

import static io.ferrow.sql.Queries.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A null for a parameter that is no Option does what it does to SQL's own functions. */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class NullArgumentTest {
  private static final String NUMBERS =
      """
       FROM (VALUES ('a', 2), ('a', CAST(NULL AS INT)), ('a', 4), ('b', CAST(NULL AS INT)))
        AS t(k, n)\s\
      """;

  private final StreamExecutionEnvironment env = Cluster.environment();
  private final StreamTableEnvironment tables = Queries.tables(env);

  private List<Row> query(String sql) throws Exception {
    return rows(tables.sqlQuery(sql));
  }

  @Test
  void aScalarGivesNull() throws Exception {
    String calls = "halved(n), halved(halved(n)) IS NULL, repeated(k, n), folded(NULL)";
    assertThat(query("SELECT " + calls + NUMBERS))
        .containsExactlyInAnyOrder(
            Row.of(1L, false, "aa", null),
            Row.of(null, true, null, null),
            Row.of(2L, false, "aaaa", null),
            Row.of(null, true, null, null));
    assertThat(query("SELECT halved(n)" + NUMBERS + "WHERE n IS NOT NULL"))
        .containsExactlyInAnyOrder(Row.of(1L), Row.of(2L));
  }

  @Test
  void theResultIsNullableOnlyIfSuchAnArgumentIs() {
    String sql = "SELECT halved(n), halved(IFNULL(n, 0)), second_of(ROW(n, k))" + NUMBERS;
    assertThat(tables.sqlQuery(sql).getResolvedSchema().getColumnDataTypes())
        .map(String::valueOf)
        .containsExactly("BIGINT", "BIGINT NOT NULL", "STRING NOT NULL");
  }

  /** The planner moves calls past joins and into aggregates, where types change. */
  @Test
  void anOuterJoinAndDistinctMakeArgumentsNullable() throws Exception {
    String joined =
        """
        SELECT halved(r.n), half FROM (VALUES 2, 4) AS l(n)
        LEFT JOIN (SELECT n, halved(n) AS half FROM (VALUES 4, 6) AS t(n)) AS r ON l.n = r.n
        """;
    assertThat(query(joined)).containsExactlyInAnyOrder(Row.of(null, null), Row.of(2L, 2L));
    assertThat(query("SELECT mean(DISTINCT halved(n)), SUM(DISTINCT halved(n))" + NUMBERS))
        .containsExactly(Row.of(1.5, 3L));
  }

  @Test
  void aRequiredFieldOfANullRowGivesWhatSqlsOwnDivisionDoes() throws Exception {
    String sql = "SELECT halved(r.x), r.x / 2 FROM (SELECT boxed(n) AS r" + NUMBERS + ")";
    assertThat(query(sql))
        .hasSize(4)
        .contains(Row.of(1L, 1L))
        .allMatch(row -> Objects.equals(row.getField(0), row.getField(1)));

    DataType row = DataTypes.ROW(DataTypes.FIELD("x", DataTypes.BIGINT().notNull()));
    DataType column = DataTypes.ROW(DataTypes.FIELD("r", row)).notNull();
    DataStream<Row> stream =
        env.fromData(ExternalTypeInfo.<Row>of(column), Row.of(Row.of(4L)), Row.of((Object) null));
    tables.createTemporaryView("stored", stream);
    assertThat(query("SELECT halved(r.x) FROM stored"))
        .containsExactly(Row.of(2L), Row.of((Object) null));
  }

  @Test
  void aTableFunctionGivesNoRow() throws Exception {
    assertThat(query("SELECT COUNT(*)" + NUMBERS + ", LATERAL TABLE(up_to(n)) AS x(i)"))
        .containsExactly(Row.of(6L));
    String outer = "LEFT JOIN LATERAL TABLE(up_to(n)) AS x(i) ON TRUE WHERE k = 'b'";
    assertThat(query("SELECT i" + NUMBERS + outer)).containsExactly(Row.of((Object) null));
  }

  @ParameterizedTest
  @CsvSource({"STREAMING, ONE_PHASE", "BATCH, ONE_PHASE", "BATCH, TWO_PHASE"})
  void anAggregateSkipsTheRowAsAvgDoes(RuntimeExecutionMode mode, String phases) throws Exception {
    StreamTableEnvironment inMode = Queries.tables(Cluster.environment().setRuntimeMode(mode));
    inMode.getConfig().set("table.optimizer.agg-phase-strategy", phases);
    String sql = "SELECT k, mean(n), AVG(CAST(n AS DOUBLE))" + NUMBERS + "GROUP BY k";
    assertThat(rows(inMode.sqlQuery(sql)))
        .containsExactlyInAnyOrder(Row.of("a", 3.0, 3.0), Row.of("b", null, null));
  }

  @Test
  void aNullThatIsTakenBackIsSkippedToo() throws Exception {
    String sums =
        """
        SELECT SUM(n) AS total FROM (VALUES ('a', CAST(NULL AS INT)), ('a', 2), ('b', 4)) AS t(k, n)
        GROUP BY k
        """;
    assertThat(query("SELECT mean(total) FROM (" + sums + ")")).containsExactly(Row.of(3.0));
  }
}
