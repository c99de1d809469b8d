package io.ferrow;

import static io.ferrow.testing.Corpus.holds;
import static io.ferrow.testing.Corpus.map;
import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.row;
import static java.util.Arrays.asList;

import io.ferrow.testing.Samples.Box;
import io.ferrow.testing.Samples.Color;
import io.ferrow.testing.Samples.Span;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.BasicArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple0;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.api.java.typeutils.ObjectArrayTypeInfo;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The project's own golden files, which every supported Flink must write as they are. */
@Tag("portable")
@Tag("corpus")
class CorpusTest {
  private static final Instant BEFORE_1970 = Instant.parse("1969-12-31T23:59:59.999999999Z");
  private static final LocalDateTime LEAP_DAY = LocalDateTime.parse("2024-02-29T12:34:56.789");

  private static <T> TypeInformation<T> table(String sql) {
    return ExternalTypeInfo.of(
        DataTypes.of(LogicalTypeParser.parse(sql, CorpusTest.class.getClassLoader())));
  }

  private static BigDecimal decimal(String text) {
    return new BigDecimal(text);
  }

  @Test
  void primitivesAndText() throws IOException {
    holds(
        "primitives",
        Types.ROW(
            Types.BOOLEAN,
            Types.BYTE,
            Types.SHORT,
            Types.INT,
            Types.LONG,
            Types.FLOAT,
            Types.DOUBLE,
            Types.CHAR),
        Row.of(true, (byte) -128, (short) 258, -1, Long.MAX_VALUE, 0.1f, -0.0, '中'),
        Row.of(false, (byte) 0, (short) 0, 0, Long.MIN_VALUE, Float.NaN, -1 / 0.0, '\ud83d'),
        new Row(8));
    holds(
        "string",
        Types.STRING,
        null,
        "",
        "\0\177\u0080",
        "\u3fff\u4000",
        "😀",
        "a\udc00",
        "x".repeat(126),
        "x".repeat(127));
  }

  @Test
  void bigNumbers() throws IOException {
    holds(
        "big-integer",
        Types.BIG_INT,
        null,
        BigInteger.ZERO,
        BigInteger.ONE,
        BigInteger.TEN,
        BigInteger.valueOf(128),
        BigInteger.valueOf(-129),
        BigInteger.TWO.pow(127));
    holds(
        "big-decimal",
        Types.BIG_DEC,
        null,
        decimal("0.00"),
        decimal("1.0"),
        decimal("-19.99"),
        decimal("1E-7"),
        decimal("1.234E+10"));
  }

  @Test
  void datesAndTimes() throws IOException {
    holds("date", Types.SQL_DATE, null, new Date(-1), new Date(Long.MAX_VALUE));
    holds("time", Types.SQL_TIME, null, new Time(45_296_789));
    holds("timestamp", Types.SQL_TIMESTAMP, new Timestamp(0), Timestamp.from(BEFORE_1970));
    holds("instant", Types.INSTANT, null, BEFORE_1970, Instant.MIN, Instant.MAX);
    holds("local-date", Types.LOCAL_DATE, null, LEAP_DAY.toLocalDate(), LocalDate.MIN);
    holds("local-time", Types.LOCAL_TIME, null, LocalTime.NOON, LocalTime.MAX);
    holds("local-date-time", Types.LOCAL_DATE_TIME, null, LEAP_DAY, LocalDateTime.MAX);
  }

  @Test
  void collections() throws IOException {
    holds(
        "arrays",
        row(
            "bytes",
            Types.PRIMITIVE_ARRAY(Types.BYTE),
            "longs",
            Types.PRIMITIVE_ARRAY(Types.LONG),
            "boxed",
            BasicArrayTypeInfo.INT_ARRAY_TYPE_INFO,
            "strings",
            Types.OBJECT_ARRAY(Types.STRING),
            "flagged",
            ObjectArrayTypeInfo.getInfoFor(Types.STRING)),
        Row.of(
            new byte[] {-1, 0},
            new long[] {1},
            new Integer[] {1, null},
            new String[] {"a", null},
            new String[] {"a", null}));
    holds("list", Types.LIST(Types.STRING), List.of(), asList("a", null));
    holds("map", Types.MAP(Types.STRING, Types.INT), map(), map("b", 1, "a", null), map(null, 2));
    holds("either", Types.EITHER(Types.INT, Types.STRING), Either.Left(7), Either.Right("seven"));
    holds("enum", Types.ENUM(Color.class), Color.values());
  }

  @Test
  void records() throws IOException {
    holds(
        "order",
        ORDER,
        Row.of(1L, "Ada", 2.5, 4, null),
        Row.ofKind(RowKind.UPDATE_BEFORE, 2L, "é", 0.5, 1, "gift"),
        Row.ofKind(RowKind.UPDATE_AFTER, 2L, "é", 0.5, 2, "gift"),
        Row.ofKind(RowKind.DELETE, 1L, "Ada", 2.5, 4, null));
    holds("every-type", TypesTest.RICH, TypesTest.RICH_ROW, new Row(14));
    holds(
        "odd-names",
        row("user id", Types.INT, "a`b, c: Long", Types.INT, "", Types.INT),
        Row.of(1, 2, 3));
    holds(
        "tuple",
        Types.TUPLE(Types.STRING, Types.TUPLE(), Types.VOID),
        Tuple3.of(null, Tuple0.INSTANCE, null));
    TypeInformation<Span> span = TypeInformation.of(Span.class);
    holds(
        "pojo",
        Types.POJO(Box.class, Map.of("value", span, "extra", Types.GENERIC(UUID.class))),
        null,
        Box.of(null, null),
        Box.of(null, new Span(5, "s")));
  }

  @Test
  void tableScalars() throws IOException {
    holds(
        "table-numbers",
        table(
            "ROW<a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE, h"
                + " DECIMAL(18, 2), i DECIMAL(30, 4)>"),
        Row.of(
            true,
            (byte) -1,
            (short) -2,
            -3,
            -4L,
            1.5f,
            Double.NaN,
            decimal("-19.99"),
            decimal("2.5")),
        new Row(RowKind.DELETE, 9));
    holds(
        "table-text",
        table("ROW<text STRING, data BYTES>"),
        Row.of("", new byte[0]),
        Row.of("1234567", new byte[7]),
        Row.of("12345中", new byte[9]));
    holds(
        "table-times",
        table(
            "ROW<a DATE, b TIME(3), c TIMESTAMP(3), d TIMESTAMP_LTZ(9), e INTERVAL YEAR TO MONTH, f"
                + " INTERVAL DAY TO SECOND(3)>"),
        Row.of(
            LocalDate.of(1969, 12, 31),
            LEAP_DAY.toLocalTime(),
            LEAP_DAY,
            BEFORE_1970,
            Period.ofMonths(14),
            Duration.ofMillis(-1500)));
    holds("table-string-alone", table("STRING"), "", "a中");
    holds("table-decimal-alone", table("DECIMAL(30, 4)"), decimal("-2.5"));
  }

  @Test
  void tableContainers() throws IOException {
    holds(
        "table-nested",
        table(
            "ROW<id INT NOT NULL, sizes ARRAY<SMALLINT>, stock MAP<STRING, ROW<since DATE, n"
                + " BIGINT>>, bag MULTISET<INT>>"),
        Row.of(
            1, new Short[] {1, null, 3}, map("a long key", Row.of(null, 5L), "b", null), map(7, 2)),
        Row.of(2, new Short[0], map(), null));
    holds(
        "table-array-alone",
        table("ARRAY<BOOLEAN>"),
        (Object) Collections.nCopies(33, true).toArray(new Boolean[0]));
  }
}
