package io.ferrow.bench.nexmark;

import static org.apache.flink.util.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CollectionUtil;

/** Holds a Java twin to what Flink SQL gives for its query. Flink SQL parses the messages too. */
final class SqlOracle {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SqlOracle() {}

  /** The table {@code bid}, whose event time is {@code t}. */
  private static StreamTableEnvironment bids(DataStream<byte[]> messages) {
    Schema.Builder columns = Schema.newBuilder();
    List.of("auction", "bidder", "price", "date_time")
        .forEach(name -> columns.columnByExpression(name, field(name, "BIGINT")));
    List.of("channel", "url", "extra")
        .forEach(name -> columns.columnByExpression(name, field(name, "STRING")));
    columns.columnByExpression("t", "TO_TIMESTAMP_LTZ(" + field("date_time", "BIGINT") + ", 3)");
    columns.watermark("t", "t - INTERVAL '4' SECOND");

    StreamTableEnvironment tables =
        StreamTableEnvironment.create(messages.getExecutionEnvironment());
    tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
    DataStream<String> bids =
        messages
            .map(it -> new String(it, StandardCharsets.UTF_8), Types.STRING)
            .filter(it -> it.startsWith("{\"Bid\""));
    tables.createTemporaryView("bid", bids, columns.build());
    return tables;
  }

  private static String field(String name, String type) {
    return "CAST(JSON_VALUE(f0, '$.Bid." + name + "') AS " + type + ")";
  }

  /** Compares the twin's outputs, in any order, with each row that the query adds or updates. */
  static void check(DataStream<byte[]> messages, String sql, List<String> twin) throws Exception {
    List<String> expected = new ArrayList<>();
    for (Row row : CollectionUtil.iteratorToList(bids(messages).executeSql(sql).collect())) {
      if (row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER) {
        Map<String, String> fields = new TreeMap<>();
        row.getFieldNames(true).forEach(it -> fields.put(it, String.valueOf(row.getField(it))));
        expected.add(fields.toString());
      }
    }
    List<String> actual = new ArrayList<>();
    for (String output : twin) {
      actual.add(flatten("", JSON.readTree(output), new TreeMap<>()).toString());
    }
    checkState(
        expected.size() == actual.size(),
        "SQL gives %s rows, not %s",
        expected.size(),
        actual.size());
    Collections.sort(expected);
    Collections.sort(actual);
    for (int i = 0; i < actual.size(); i++) {
      checkState(
          actual.get(i).equals(expected.get(i)),
          "SQL gives %s, not %s",
          expected.get(i),
          actual.get(i));
    }
  }

  /** A nested field's name is its path, with underscores. */
  private static Map<String, String> flatten(
      String path, JsonNode object, Map<String, String> fields) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getValue().isObject()) {
        flatten(path + field.getKey() + "_", field.getValue(), fields);
      } else {
        fields.put(path + field.getKey(), field.getValue().asText());
      }
    }
    return fields;
  }
}
