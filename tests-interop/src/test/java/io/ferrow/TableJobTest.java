package io.ferrow;

import static io.ferrow.TableTest.TALLY_DATA;
import static io.ferrow.testing.Cluster.collect;
import static io.ferrow.testing.Cluster.environment;
import static io.ferrow.testing.Fixtures.function;
import static org.apache.flink.table.api.DataTypes.DECIMAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.SharedCluster;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Jobs whose streams come from Tables, and go back into them. */
@Tag("portable")
@Timeout(120)
@Tag("operator")
@ExtendWith(SharedCluster.class)
class TableJobTest {
  private final StreamExecutionEnvironment env = environment();
  private final StreamTableEnvironment tables = StreamTableEnvironment.create(env);

  @Test
  void aTableGoesThroughRustAndBackWithItsNamesAndPrecision() throws Exception {
    Table sales =
        tables.sqlQuery(
            """
            SELECT MAP['k', 1] AS unread, '绿茶, 500 g' AS item, CAST(19.99 AS DECIMAL(30, 4)) AS price,
              3 AS qty, TIMESTAMP '2024-02-29 12:34:56.789012' AS `at`,
              ARRAY['a', CAST(NULL AS STRING)] AS tags
            """);
    Table billed = tables.fromDataStream(function("bill").applyTo(tables.toDataStream(sales)));
    assertThat(billed.getResolvedSchema().getColumnNames())
        .containsExactly("item", "total", "at", "tags");
    assertThat(billed.getResolvedSchema().getColumnDataTypes().get(1)).isEqualTo(DECIMAL(6, 2));
    Table query =
        tables.sqlQuery("SELECT total + 1, item, `at`, tags FROM " + billed + " WHERE total > 50");
    assertThat(collect(tables.toDataStream(query)))
        .containsExactly(
            Row.of(
                new BigDecimal("60.97"),
                "绿茶, 500 g",
                LocalDateTime.parse("2024-02-29T12:34:56.789012"),
                new String[] {"a", null}));
  }

  private DataStream<Row> counts() {
    tables.createTemporaryView("words", env.fromData("a", "b", "a"));
    return tables.toChangelogStream(
        tables.sqlQuery("SELECT COUNT(*) AS n, f0 AS word FROM words GROUP BY f0"));
  }

  @Test
  void aChangelogKeepsItsKinds() throws Exception {
    Table scaled = tables.fromChangelogStream(function("tenfold").applyTo(counts()));
    assertThat(collect(tables.toChangelogStream(scaled)))
        .map(Row::toString)
        .containsExactly("+I[a, 10]", "+I[b, 10]", "-U[a, 10]", "+U[a, 20]");
  }

  @Test
  void aFilterSeesKindsAndKeepsTheTablesType() throws Exception {
    DataStream<Row> counts = counts();
    DataStream<Row> added = function("is_addition").applyTo(counts);
    assertThat(added.getType()).isEqualTo(counts.getType());
    assertThat(collect(added))
        .map(Row::toString)
        .containsExactly("+I[1, a]", "+I[1, b]", "+U[2, a]");
  }

  @Test
  void rowDataGoesInAndComesOutAcrossAShuffle() throws Exception {
    DataStream<RowData> in =
        env.fromSequence(1, 2)
            .<RowData>map(
                n -> GenericRowData.ofKind(RowKind.DELETE, n, StringData.fromString("é".repeat(9))),
                TALLY_DATA);
    DataStream<RowData> generic = function("tenfold").returning(TALLY_DATA).applyTo(in);
    DataStream<RowData> binary =
        function("tenfold").returning(TALLY_DATA).applyTo(generic.rebalance());
    Table back = tables.fromDataStream(binary);
    assertThat(back.getResolvedSchema().getColumnNames()).containsExactly("n", "word");
    assertThat(
            collect(binary.map(row -> row.getRowKind() + " " + row.getLong(0) + row.getString(1))))
        .containsExactly("DELETE 100ééééééééé", "DELETE 200ééééééééé");
  }
}
