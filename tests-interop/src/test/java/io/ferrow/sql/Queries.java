package io.ferrow.sql;

import io.ferrow.RustLibrary;
import io.ferrow.RustModule;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

/** Table environments that have the fixtures' SQL functions. */
final class Queries {
  private Queries() {}

  static RustModule module() {
    RustModule module =
        RustModule.of(RustLibrary.fromResource("fixtures"))
            .withParameter("greet", "greeting", "你好");
    return Boolean.getBoolean("ferrow.sidecar") ? module.inSidecar() : module;
  }

  static StreamTableEnvironment tables(StreamExecutionEnvironment env) {
    StreamTableEnvironment tables = StreamTableEnvironment.create(env, settingsOf(env));
    tables.loadModule("fixtures", module());
    return tables;
  }

  private static EnvironmentSettings settingsOf(StreamExecutionEnvironment env) {
    return env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH
        ? EnvironmentSettings.inBatchMode()
        : EnvironmentSettings.inStreamingMode();
  }

  /** The rows that are left once every update has been applied. */
  @SuppressWarnings("try")
  static List<Row> rows(Table table) throws Exception {
    List<Row> rows = new ArrayList<>();
    try (CloseableIterator<Row> changes = table.execute().collect()) {
      changes.forEachRemaining(
          change -> {
            RowKind kind = change.getKind();
            Row row = new Row(change.getArity());
            for (int i = 0; i < row.getArity(); i++) {
              row.setField(i, change.getField(i));
            }
            if (kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER) {
              rows.add(row);
            } else if (!rows.remove(row)) {
              throw new AssertionError("A row that never came is taken back: " + row);
            }
          });
    }
    return rows;
  }
}
