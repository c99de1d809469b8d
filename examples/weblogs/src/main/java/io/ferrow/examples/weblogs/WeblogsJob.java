package io.ferrow.examples.weblogs;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;

/** The job: log lines go to Rust as Rows, and come back as hits or as failures. */
final class WeblogsJob {
  static final String SITE = "shop.example";
  static final OutputTag<Tuple2<Row, String>> REJECTED =
      RustFunction.failureTag("rejected", LogFile.LINE);

  private WeblogsJob() {}

  static SingleOutputStreamOperator<Row> parse(DataStream<Row> lines) {
    return RustLibrary.fromResource("weblogs")
        .function("parse")
        .withParameter("site", SITE)
        .withFailuresTo(REJECTED)
        .applyTo(lines);
  }

  /** The same lines as another team might declare them. The Rust function does not fit these. */
  static DataStream<Row> misdeclare(DataStream<Row> lines) {
    return lines.map(
        line -> Row.of(line.<Long>getFieldAs("number").intValue(), line.getField("text"), "web-1"),
        Types.ROW_NAMED(
            new String[] {"number", "Text", "host"}, Types.INT, Types.STRING, Types.STRING));
  }
}
