package io.ferrow.sql;

import static io.ferrow.sql.Queries.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.internal.loading.Handles;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Flink opens one function object many times in a subtask, and calls it from many threads. */
@Timeout(120)
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class SharedFunctionTest {
  private static final int ROWS = 5000;
  private static final String JOIN =
      """
      SELECT n.id, d.digits FROM numbers AS n
      LEFT JOIN digits FOR SYSTEM_TIME AS OF n.now_at AS d ON n.id = d.id AND \
      """;

  private final StreamTableEnvironment tables = Queries.tables(Cluster.environment());
  private List<ProcessHandle> childrenBefore;
  private long handlesBefore;

  @BeforeEach
  void declareTheTables() {
    tables.executeSql(
        """
        CREATE TABLE numbers (id BIGINT, now_at AS PROCTIME(),
          at_time AS TO_TIMESTAMP_LTZ(id, 3), WATERMARK FOR at_time AS at_time)
        WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence', 'rows-per-second' = '1000000',
          'fields.id.start' = '1', 'fields.id.end' = '%d')
        """
            .formatted(ROWS));
    tables.executeSql(
        "CREATE TABLE digits (id BIGINT, digits STRING) WITH ('connector' = 'threaded')");
    childrenBefore = ProcessHandle.current().children().toList();
    handlesBefore = Handles.open();
  }

  private void assertNothingIsLeftOpen() {
    assertThat(ProcessHandle.current().children()).isSubsetOf(childrenBefore);
    assertThat(Handles.open()).isLessThanOrEqualTo(handlesBefore);
  }

  @Test
  void eachRowOfALookupJoinGetsItsOwnResultFromOneSidecar() throws Exception {
    String sql = JOIN + "repeated(d.digits, 2) = REPEAT(CAST(n.id AS STRING), 2)";
    assertThat(rows(tables.sqlQuery(sql)))
        .isEqualTo(
            LongStream.rangeClosed(1, ROWS).mapToObj(id -> Row.of(id, Long.toString(id))).toList());
    assertThat(ThreadedLookup.children - childrenBefore.size())
        .isLessThanOrEqualTo(Boolean.getBoolean("ferrow.sidecar") ? 1 : 0);
    assertNothingIsLeftOpen();
  }

  @Test
  void noCallOfAFunctionWithASetupIsLost() throws Exception {
    String sql = JOIN + "ticket(n.id + CHAR_LENGTH(d.digits)) = " + ROWS;
    assertThat(rows(tables.sqlQuery(sql))).filteredOn(row -> row.getField(1) != null).hasSize(1);
  }

  @Test
  void anErrorOnOneThreadIsTheQuerysError() {
    String sql = JOIN + "repeated(d.digits, IF(n.id = 700, -1, 1)) <> ''";
    assertThatThrownBy(() -> rows(tables.sqlQuery(sql))).hasStackTraceContaining("is negative");
  }

  @Test
  void aWindowAggregateInOnePhaseLeavesNothingOpen() throws Exception {
    tables.getConfig().set("table.optimizer.agg-phase-strategy", "ONE_PHASE");
    String sql =
        """
        SELECT mean(id) FROM TABLE(TUMBLE(TABLE numbers, DESCRIPTOR(at_time), INTERVAL '3' SECOND))
        GROUP BY window_start, window_end
        """;
    assertThat(rows(tables.sqlQuery(sql))).containsExactly(Row.of(1500.0), Row.of(4000.0));
    assertNothingIsLeftOpen();
  }
}
