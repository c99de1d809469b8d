package io.ferrow.examples.weblogs;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;

/**
 * The job: a log's bytes go through two Rust steps in one operator, and become hits or failures.
 */
final class WeblogsJob {
  static final String SITE = "shop.example";
  static final TypeInformation<Row> LINE =
      Types.ROW_NAMED(new String[] {"number", "text"}, Types.LONG, Types.STRING);
  static final OutputTag<Tuple2<Row, String>> REJECTED = RustFunction.failureTag("rejected", LINE);

  private static final RustLibrary LIBRARY = RustLibrary.fromResource("weblogs");
  private static final RustFunction PARSE = LIBRARY.function("parse").withParameter("site", SITE);

  private WeblogsJob() {}

  static SingleOutputStreamOperator<Row> parse(DataStream<Row> rawLines) {
    return LIBRARY.function("decode").then(PARSE.withFailuresTo(REJECTED)).applyTo(rawLines);
  }

  /** Parses lines as another team might declare them. The Rust function does not fit these. */
  static void parseMisdeclared(DataStream<Row> rawLines) {
    PARSE.applyTo(
        rawLines.map(
            line -> Row.of(1, JavaTwin.decode(line), "web-1"),
            Types.ROW_NAMED(
                new String[] {"number", "Text", "host"}, Types.INT, Types.STRING, Types.STRING)));
  }
}
