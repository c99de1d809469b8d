package io.ferrow.internal.sql;

import java.util.stream.Stream;
import org.apache.flink.table.module.CoreModule;

/** The names of Flink's own functions. With one of them, a call could silently go to either. */
public final class FlinkNames {
  /** Those that only the planner of Flink 1.19 knows, in its {@code FlinkSqlOperatorTable}. */
  private static final String IN_PLANNER =
      "approx_count_distinct auxiliary_group character_length classifier "
          + "cume_dist cumulate dayofmonth dayofweek dayofyear dense_rank "
          + "first group_id grouping grouping_id hash_code hop hop_end hop_proctime "
          + "hop_rowtime hop_start hour if is_alpha is_decimal is_digit lag last lead "
          + "match_proctime match_rowtime minute month next ntile nullif percent_rank "
          + "prev print proctime_materialize quarter rank row_number second "
          + "session session_end session_proctime session_rowtime session_start "
          + "single_value stddev timestamp_add tumble tumble_end tumble_proctime "
          + "tumble_rowtime tumble_start variance week year ";

  private FlinkNames() {}

  public static boolean has(String name) {
    // The core module has toBase64 where SQL has TO_BASE64.
    String letters = name.replace("_", "");
    return Stream.concat(
            CoreModule.INSTANCE.listFunctions(true).stream(), Stream.of(IN_PLANNER.split(" ")))
        .anyMatch(own -> own.replace("_", "").equalsIgnoreCase(letters));
  }
}
