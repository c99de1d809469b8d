package io.ferrow.bench.nexmark;

import static org.apache.flink.util.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;

/** Holds a Java twin to what Flink SQL gives for its query. Flink SQL parses the messages too. */
final class SqlOracle {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static final String BIDS =
      "CREATE TEMPORARY VIEW bid AS SELECT "
          + String.join(
              ", ",
              column("auction", "BIGINT"),
              column("bidder", "BIGINT"),
              column("price", "BIGINT"),
              column("channel", "STRING"),
              column("url", "STRING"),
              column("date_time", "BIGINT"),
              column("extra", "STRING"))
          + " FROM message WHERE JSON_EXISTS(f0, '$.Bid')";

  private SqlOracle() {}

  private static String column(String name, String type) {
    return "CAST(JSON_VALUE(f0, '$.Bid." + name + "') AS " + type + ") AS " + name;
  }

  static void check(DataStream<byte[]> messages, String sql, List<String> twin) throws Exception {
    StreamTableEnvironment tables =
        StreamTableEnvironment.create(messages.getExecutionEnvironment());
    tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
    tables.createTemporaryView(
        "message", messages.map(it -> new String(it, StandardCharsets.UTF_8), Types.STRING));
    tables.executeSql(BIDS);
    List<Row> rows = CollectionUtil.iteratorToList(tables.executeSql(sql).collect());
    checkState(rows.size() == twin.size(), "SQL gives %s rows, not %s", rows.size(), twin.size());
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      Map<String, String> expected = new HashMap<>();
      row.getFieldNames(true).forEach(it -> expected.put(it, String.valueOf(row.getField(it))));
      Map<String, String> actual = new HashMap<>();
      JSON.readTree(twin.get(i))
          .properties()
          .forEach(field -> actual.put(field.getKey(), field.getValue().asText()));
      checkState(actual.equals(expected), "SQL gives %s, not %s", expected, actual);
    }
  }
}
