package io.ferrow.debugging;

import static io.ferrow.testing.Command.ferrow;
import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static io.ferrow.testing.Fixtures.streamOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ferrow.RustFunction;
import io.ferrow.SchemaMismatchException;
import io.ferrow.testing.Harness;
import io.ferrow.testing.LogCapture;
import io.ferrow.testing.Samples.Span;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a job says about a mismatch: the command's report, and never a field's value. */
class JobReportTest {
  private static final String SECRET = "s3cret";
  private static final long PIN = 987_654_321;

  private static String diff(TypeInformation<?> writer, TypeInformation<?> reader)
      throws Exception {
    String report = ferrow("diff", writer.toString(), reader.toString()).output();
    assertThat(report).contains("silent corruption");
    return report.stripTrailing();
  }

  @Test
  void aUnionOfSwappedFieldsGetsDiffsReport() throws Exception {
    DataStream<Row> first = streamOf(row("src", Types.STRING, "dst", Types.STRING));
    DataStream<Row> swapped = first.map(hop -> hop, row("dst", Types.STRING, "src", Types.STRING));
    assertThatThrownBy(() -> function("route").applyTo(first.union(swapped)))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageEndingWith(diff(swapped.getType(), first.getType()));
  }

  @Test
  void aRelabelledResultGetsDiffsReport() throws Exception {
    TypeInformation<Row> made = row("id", Types.LONG, "user", Types.STRING, "total", Types.DOUBLE);
    TypeInformation<Row> said = row("total", Types.DOUBLE, "user", Types.STRING, "id", Types.LONG);
    DataStream<Row> priced = function("price").<Row>applyTo(streamOf(ORDER)).returns(said);
    assertThatThrownBy(priced.getExecutionEnvironment()::getStreamGraph)
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageEndingWith(diff(made, said));
  }

  static Stream<Arguments> aFailureHasItsPlaceAndNoValue() {
    TypeInformation<?> pair = Types.TUPLE(Types.STRING, Types.INT);
    TypeInformation<Row> point = row("x", Types.INT, "y", Types.INT);
    TypeInformation<Row> trip =
        row("pos", point, "path", Types.LIST(point), "stops", Types.MAP(Types.STRING, point));
    TypeInformation<?> spans = TypeInformation.of(Span.class);
    TypeInformation<?> tallies =
        ExternalTypeInfo.of(
            DataTypes.ROW(
                DataTypes.FIELD("word", DataTypes.STRING()),
                DataTypes.FIELD("n", DataTypes.BIGINT())));
    RustFunction price = function("price");
    Row origin = Row.of(0, 0);
    return Stream.of(
        Arguments.of(price, ORDER, Row.of(PIN, SECRET, null, 1, SECRET), "field amount, byte"),
        Arguments.of(price, ORDER, Row.of(PIN, SECRET + "\ud800", 1.0, 1, null), "field user"),
        Arguments.of(price, ORDER, Row.of(SECRET, SECRET, 1.0, 1, null), "field id"),
        Arguments.of(price, ORDER, Row.of(PIN, SECRET), "has 2 fields"),
        Arguments.of(price.withMaxRecordBytes(9), ORDER, Row.of(PIN, SECRET, 1.0, 1, ""), "limit"),
        Arguments.of(function("is_bulk"), ORDER, Row.of(SECRET, "", 1.0, 1, null), "field id"),
        Arguments.of(function("swap"), pair, Tuple2.of(SECRET, null), "field f1"),
        Arguments.of(function("swap"), pair, Tuple3.of(SECRET, 1, PIN), "Tuple3"),
        Arguments.of(
            function("locate"),
            trip,
            Row.of(origin, List.of(), Map.of(SECRET, Row.of(1, PIN))),
            "field stops[0].value.y"),
        Arguments.of(
            function("locate"),
            trip,
            Row.of(origin, List.of(), Map.of(SECRET, Row.of(1, null))),
            "field stops[0].value.y"),
        Arguments.of(function("shift").returning(spans), spans, new Span(5, SECRET), "Span threw"),
        Arguments.of(function("tenfold"), tallies, Row.of(SECRET, SECRET), "field n"),
        Arguments.of(function("tenfold"), tallies, Row.of(SECRET + "\udc00", PIN), "field word"));
  }

  @ParameterizedTest
  @MethodSource
  void aFailureHasItsPlaceAndNoValue(
      RustFunction function, TypeInformation<Object> type, Object value, String place) {
    try (LogCapture log = new LogCapture("io.ferrow")) {
      Throwable failure = catchThrowable(() -> Harness.run(function, type, value));
      assertThat(failure).hasMessageContaining(place);
      assertThat(ExceptionUtils.stringifyException(failure) + log.lines())
          .doesNotContain(SECRET, Long.toString(PIN));
    }
  }
}
