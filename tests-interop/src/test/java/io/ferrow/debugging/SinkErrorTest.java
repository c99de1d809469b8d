package io.ferrow.debugging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ferrow.testing.Command;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The planner's error for a query that does not fit its sink, pasted into the command. */
@Tag("portable")
class SinkErrorTest {
  private static final String OTHERS =
      "`unit price` DECIMAL(10, 2) NOT NULL, tags MAP<STRING, ARRAY<INT>>, inner_row ROW<x INT 'a"
          + " note'>, ts TIMESTAMP(3)";

  @Test
  void theWholeErrorAndEachLineAreTheTablesTypes() throws Exception {
    String source = "id BIGINT, city STRING, " + OTHERS;
    String sink = "city STRING, id BIGINT, " + OTHERS;
    TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    tables.executeSql(
        "CREATE TABLE a (" + source + ", WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen')");
    tables.executeSql("CREATE TABLE b (" + sink + ") WITH ('connector' = 'blackhole')");
    String error =
        ExceptionUtils.stringifyException(
            catchThrowable(() -> tables.explainSql("INSERT INTO b SELECT * FROM a")));

    // The planner leaves a sink's NOT NULL to be checked at run time.
    String shown = sink.replace(" NOT NULL", "");
    Command expected = Command.ferrow("diff", "(" + source + ")", "(" + shown + ")");
    assertThat(expected.output()).contains("moved");
    assertThat(Command.ferrow("diff", error)).isEqualTo(expected);
    assertThat(Command.ferrow("diff", line(error, "Query schema"), line(error, "Sink schema")))
        .isEqualTo(expected);
  }

  private static String line(String error, String label) {
    return error.lines().filter(line -> line.startsWith(label)).findFirst().orElseThrow();
  }
}
