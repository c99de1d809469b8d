package io.ferrow.sql;

import static io.ferrow.sql.Queries.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.util.List;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A function is deterministic only if its author says so. */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class DeterminismTest {
  private final StreamTableEnvironment tables = Queries.tables(Cluster.environment());

  private static boolean isDeterministic(String function) {
    return Queries.module().getFunctionDefinition(function).orElseThrow().isDeterministic();
  }

  @Test
  void thePlannerIsToldWhatTheAuthorSaid() {
    assertThat(List.of("ticket", "tokens", "favourite"))
        .noneMatch(DeterminismTest::isDeterministic);
    assertThat(List.of("folded", "twice", "mean")).allMatch(DeterminismTest::isDeterministic);
    // Flink 1.19 would fold it.
    assertThat(isDeterministic("halved"))
        .isEqualTo(!System.getProperty("ferrow.flink.table").startsWith("1.19"));
    String plan = tables.explainSql("SELECT halved(8)");
    assertThat(plan.substring(plan.indexOf("Optimized Physical Plan"))).contains("halved(");
  }

  @Test
  void aResultThatIsUsedTwiceComesFromOneCall() throws Exception {
    String sql =
        """
        SELECT it, it + 10 FROM (SELECT ticket(n) AS it FROM (VALUES 7, 8, 9) AS t(n)) WHERE it <> 2
        """;
    assertThat(rows(tables.sqlQuery(sql))).containsExactly(Row.of(1L, 11L), Row.of(3L, 13L));
  }
}
