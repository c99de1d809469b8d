package io.ferrow;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static io.ferrow.testing.Fixtures.streamOf;
import static io.ferrow.testing.Harness.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.AvroLike;
import io.ferrow.testing.Harness;
import io.ferrow.testing.Samples.Color;
import io.ferrow.testing.Samples.Span;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.MultisetTypeInfo;
import org.apache.flink.streaming.api.typeinfo.python.PickledByteArrayTypeInfo;
import org.apache.flink.types.Either;
import org.apache.flink.types.IntValue;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Big numbers, times, enums, records and opaque fields, through the operator. */
@SuppressWarnings("try")
@Tag("operator")
class TypesTest {
  static final TypeInformation<Row> RICH =
      row(
          "pickle", PickledByteArrayTypeInfo.PICKLED_BYTE_ARRAY_TYPE_INFO,
          "nothing", Types.VOID,
          "count", Types.BIG_INT,
          "price", Types.BIG_DEC,
          "date", BasicTypeInfo.DATE_TYPE_INFO,
          "time", Types.SQL_TIME,
          "stamp", Types.SQL_TIMESTAMP,
          "instant", Types.INSTANT,
          "day", Types.LOCAL_DATE,
          "clock", Types.LOCAL_TIME,
          "local", Types.LOCAL_DATE_TIME,
          "color", Types.ENUM(Color.class),
          "choice", Types.EITHER(Types.INT, Types.STRING),
          "bag", new MultisetTypeInfo<>(Types.STRING));

  static final Row RICH_ROW =
      Row.of(
          new byte[] {(byte) 0x80, 4, 'K', 1, '.'},
          null,
          BigInteger.TWO.pow(200).negate(),
          new BigDecimal("19.990"),
          new Date(-1),
          new Time(45_296_789),
          Timestamp.from(Instant.parse("1969-12-31T23:59:59.999999999Z")),
          Instant.MAX,
          LocalDate.MIN,
          LocalTime.NOON,
          LocalDateTime.parse("2024-02-29T12:34:56.000001"),
          Color.GREEN,
          Either.Right("é"),
          Map.of("a", 2));

  private static final TypeInformation<Row> PARCEL =
      row(
          "second", Types.OBJECT_ARRAY(Types.VALUE(IntValue.class)),
          "first", Types.GENERIC(IntValue.class),
          "unread", Types.GENERIC(UUID.class),
          "id", Types.LONG);

  @Test
  void everyTypeComesBackAsItWent() throws Exception {
    Row nulls = new Row(RICH_ROW.getArity());
    assertThat(run(function("echo_rich").returning(RICH), RICH, RICH_ROW, nulls))
        .containsExactly(RICH_ROW, nulls);
  }

  @Test
  void eachRustTypeHasItsDefault() throws Exception {
    assertThat(function("echo_rich").applyTo(streamOf(RICH)).getType())
        .hasToString(
            "Row(nothing: Void, count: BigInteger, price: BigDecimal, date: Instant, time: Instant,"
                + " stamp: Instant, instant: Instant, day: LocalDate, clock: LocalTime, local:"
                + " LocalDateTime, color: String, choice: Either <Integer, String>, bag:"
                + " Map<String, Integer>, pickle: PickledByteArrayTypeInfo)");
    Row out = (Row) run(function("echo_rich"), RICH, RICH_ROW).get(0);
    assertThat(out.getField("date")).isEqualTo(Instant.ofEpochMilli(-1));
    assertThat(out.getField("color")).isEqualTo("GREEN");
  }

  @Test
  void enumsBindByTheNamesOfTheirConstants() throws Exception {
    TypeInformation<Color> colors = Types.ENUM(Color.class);
    assertThat(run(function("next_color").returning(colors), colors, Color.values()))
        .containsExactly(Color.GREEN, Color.BLUE, Color.DARK_RED);
    assertThatThrownBy(() -> function("next_color").applyTo(streamOf(Types.ENUM(DayOfWeek.class))))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContaining("the Rust enum has no MONDAY");
  }

  @Test
  void aJavaRecordIsAnInputAndAnOutput() throws Exception {
    TypeInformation<Span> spans = TypeInformation.of(Span.class);
    RustFunction shift = function("shift").returning(spans);
    assertThat(run(shift, spans, new Span(15, "a"))).containsExactly(new Span(5, "a"));
    assertThatThrownBy(() -> run(shift, spans, new Span(0, "a")))
        .hasMessageContaining("field start: the value is null, but the field is a primitive long");
    assertThatThrownBy(() -> run(shift, spans, new Span(5, "a")))
        .hasMessageContaining("Span threw java.lang.IllegalArgumentException at ");
  }

  @Test
  void aNullThatFlinkWouldMisreadIsRefusedBothWays() throws Exception {
    TypeInformation<Tuple2<Timestamp, Integer>> stamps =
        Types.TUPLE(Types.SQL_TIMESTAMP, Types.INT);
    TypeInformation<Tuple2<Instant, Integer>> instants = Types.TUPLE(Types.INSTANT, Types.INT);
    RustFunction echo = function("echo_stamp");
    assertThat(run(echo, instants, Tuple2.of(null, 7))).containsExactly(Tuple2.of(null, 7));
    assertThatThrownBy(() -> run(echo, stamps, Tuple2.of(null, 7)))
        .hasMessageContaining("field f0: the value is null", "put it in a Row");
    assertThatThrownBy(() -> run(echo.returning(stamps), instants, Tuple2.of(null, 7)))
        .hasMessageContaining("field f0, byte 0: Flink cannot write a null", "in a Row");
    Tuple2<Time, Integer> sentinel = Tuple2.of(new Time(Long.MIN_VALUE), 7);
    assertThatThrownBy(() -> run(echo, Types.TUPLE(Types.SQL_TIME, Types.INT), sentinel))
        .hasMessageContaining("field f0", "which Flink reads as null");
  }

  @Test
  void aTimeIsNeverRoundedToFit() {
    RustFunction echo = function("echo_stamp").returning(Types.TUPLE(Types.SQL_DATE, Types.INT));
    Tuple2<Instant, Integer> fine = Tuple2.of(Instant.ofEpochSecond(0, 1), 7);
    assertThatThrownBy(() -> run(echo, Types.TUPLE(Types.INSTANT, Types.INT), fine))
        .hasMessageContaining("field f0", "does not fit Date; round it to milliseconds");
  }

  @Test
  void kryoAndCustomSerializersPassThroughUnread() throws Exception {
    IntValue[] second = {new IntValue(2), null};
    Row in = Row.of(second, new IntValue(1), UUID.randomUUID(), 7L);
    assertThat(function("renumber").applyTo(streamOf(PARCEL)).getType())
        .hasToString(
            "Row(id: Long, first: GenericType<org.apache.flink.types.IntValue>, second:"
                + " ObjectArrayTypeInfo<ValueType<IntValue>>)");
    assertThat(run(function("renumber"), PARCEL, in, Row.of(new IntValue[0], null, null, 8L)))
        .containsExactly(Row.of(8L, new IntValue(1), second), Row.of(9L, null, new IntValue[0]));
  }

  @Test
  void aPojoWithAnotherSerializerStillBindsByItsFields() throws Exception {
    assertThat(run(function("tenfold"), new AvroLike(), new AvroLike.Tally()))
        .containsExactly(Row.of("a", 20L));
  }

  @Test
  void anOpaqueValueWithNoFlagMayBeNull() throws Exception {
    TypeInformation<BitSet> bits = Types.GENERIC(BitSet.class);
    TypeInformation<Row> type = row("id", Types.LONG, "first", bits, "second", Types.LIST(bits));
    List<BitSet> second = Arrays.asList(null, BitSet.valueOf(new long[] {5}));
    assertThat(run(function("renumber").returning(type), type, Row.of(1L, null, second)))
        .containsExactly(Row.of(2L, null, second));
  }

  @Test
  void opaqueBytesNeverReachAnotherSerializer() {
    Row in = Row.of(new IntValue[] {new IntValue(2)}, null, null, 7L);
    assertThatThrownBy(() -> run(function("misplace"), PARCEL, in))
        .hasMessageContaining("field first", "only to a field of the type that it was read from");
  }

  @Test
  void aRecordPastTheLimitFailsAloneInEitherDirection() throws Exception {
    TypeInformation<Row> hops = row("src", Types.STRING, "dst", Types.STRING);
    OutputTag<Tuple2<Row, String>> failed = RustFunction.failureTag("failed", hops);
    RustFunction route = function("route").withMaxRecordBytes(8).withFailuresTo(failed);
    try (Harness<Row> harness = Harness.open(route, hops)) {
      for (String src : List.of("abcde", "abcd", "ab")) {
        harness.send(Row.of(src, "z"));
      }
      harness.flush();
      assertThat(harness.values()).containsExactly("ab to z");
      assertThat(harness.getSideOutput(failed))
          .map(record -> record.getValue().f1)
          .satisfiesExactly(
              input -> assertThat(input).contains("cannot take", "9 bytes, and the limit is 8"),
              output -> assertThat(output).contains("made an output", "10 bytes"));
    }
  }
}
