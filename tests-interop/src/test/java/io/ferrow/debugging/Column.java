package io.ferrow.debugging;

import static io.ferrow.testing.Fixtures.row;

import io.ferrow.internal.codec.RandomData;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;

/** A field's type, and where its values come from. */
record Column(TypeInformation<?> type, Function<Random, Object> values) {
  private static final long NOW = 1_700_000_000_000L;
  private static final List<String> WORDS =
      List.of("", "ok", "alice", "EUR", "Zürich", "東京", "/shop/cart?item=7", "not found 😀");

  /** Identifiers, times, hashes, prices, counts and text, with the usual types repeated. */
  private static final List<Column> EVERYDAY =
      List.of(
          new Column(Types.LONG, r -> (long) r.nextInt(1_000_000)),
          new Column(Types.LONG, r -> NOW + r.nextInt()),
          new Column(Types.LONG, Random::nextLong),
          new Column(Types.INT, r -> r.nextInt(100)),
          new Column(Types.INT, r -> (int) (NOW / 1000) + r.nextInt(86_400)),
          new Column(Types.INT, Random::nextInt),
          new Column(Types.DOUBLE, r -> r.nextInt(100_000) / 100.0),
          new Column(Types.DOUBLE, Random::nextDouble),
          new Column(Types.DOUBLE, r -> r.nextGaussian() * 1000),
          new Column(Types.FLOAT, r -> r.nextFloat() * 40),
          new Column(Types.SHORT, r -> (short) (200 + r.nextInt(400))),
          new Column(Types.BYTE, r -> (byte) r.nextInt(24)),
          new Column(Types.BOOLEAN, Random::nextBoolean),
          new Column(Types.BOOLEAN, r -> r.nextInt(10) == 0),
          new Column(Types.STRING, Column::word),
          new Column(Types.STRING, r -> "user-" + r.nextInt(10_000)),
          new Column(Types.STRING, r -> new UUID(r.nextLong(), r.nextLong()).toString()),
          new Column(Types.BIG_DEC, r -> BigDecimal.valueOf(r.nextInt(1_000_000), 2)),
          new Column(Types.INSTANT, r -> Instant.ofEpochMilli(NOW + r.nextInt())),
          new Column(Types.LOCAL_DATE, r -> LocalDate.ofEpochDay(r.nextInt(20_000))),
          new Column(
              Types.LOCAL_DATE_TIME,
              r -> LocalDateTime.ofEpochSecond(NOW / 1000 + r.nextInt(), 0, ZoneOffset.UTC)),
          new Column(Types.PRIMITIVE_ARRAY(Types.BYTE), r -> bytes(r, r.nextInt(20))),
          new Column(
              Types.LIST(Types.STRING),
              r -> Stream.generate(() -> word(r)).limit(r.nextInt(4)).toList()),
          new Column(Types.MAP(Types.STRING, Types.LONG), r -> Map.of(word(r), r.nextLong(500))),
          new Column(
              row("lat", Types.DOUBLE, "lon", Types.DOUBLE),
              r -> Row.of(r.nextDouble(-90, 90), r.nextDouble(-180, 180))));

  private static final List<Column> NOISE =
      List.of(
          new Column(Types.LONG, Random::nextLong),
          new Column(Types.INT, Random::nextInt),
          new Column(Types.SHORT, r -> (short) r.nextInt()),
          new Column(Types.BYTE, r -> (byte) r.nextInt()),
          new Column(Types.DOUBLE, r -> r.nextDouble(-1e6, 1e6)),
          new Column(Types.FLOAT, Random::nextFloat),
          new Column(Types.BOOLEAN, Random::nextBoolean),
          new Column(Types.STRING, r -> Long.toString(r.nextLong() >> r.nextInt(64), 36)));

  private static final List<Column> VARIED =
      List.of(
          new Column(Types.LONG, r -> anySize(r, 64)),
          new Column(Types.INT, r -> (int) anySize(r, 32)),
          new Column(Types.SHORT, r -> (short) r.nextInt()),
          new Column(Types.BYTE, r -> (byte) r.nextInt()),
          new Column(Types.BOOLEAN, Random::nextBoolean),
          new Column(
              Types.DOUBLE,
              r ->
                  r.nextInt(4) == 0
                      ? Double.longBitsToDouble(r.nextLong())
                      : r.nextInt(-999_999, 999_999) / 100.0),
          new Column(
              Types.FLOAT,
              r ->
                  r.nextInt(4) == 0
                      ? Float.intBitsToFloat(r.nextInt())
                      : r.nextInt(-999_999, 999_999) / 100f),
          new Column(Types.CHAR, r -> anyText(r, 1).charAt(0)),
          new Column(Types.STRING, r -> anyText(r, r.nextInt(12))),
          new Column(Types.BIG_INT, r -> new BigInteger(r.nextInt(4, 200), r).setBit(2).negate()),
          new Column(Types.BIG_DEC, r -> BigDecimal.valueOf(anySize(r, 64), r.nextInt(-5, 12))),
          new Column(Types.SQL_TIMESTAMP, r -> Timestamp.from(anyTime(r))),
          new Column(Types.INSTANT, Column::anyTime),
          new Column(Types.LOCAL_DATE, r -> LocalDate.ofInstant(anyTime(r), ZoneOffset.UTC)),
          new Column(Types.LOCAL_TIME, r -> LocalTime.ofInstant(anyTime(r), ZoneOffset.UTC)),
          new Column(Types.LIST(Types.INT), r -> r.ints(r.nextInt(4), -9, 99).boxed().toList()));

  static Column everyday(Random random) {
    return EVERYDAY.get(random.nextInt(EVERYDAY.size()));
  }

  /** Integers with every bit random, which give plausibility the least to go by. */
  static Column noise(Random random) {
    return NOISE.get(random.nextInt(NOISE.size()));
  }

  /** Numbers of any size and sign, any characters, and times over three centuries. */
  static Column varied(Random random) {
    return VARIED.get(random.nextInt(VARIED.size()));
  }

  /** Any type at all, with values that lean toward its edges. */
  static Column edgy(Random random) {
    RandomData data = new RandomData(random.nextLong());
    TypeInformation<?> type = data.type(1);
    return new Column(type, r -> data.value(type));
  }

  private static long anySize(Random random, int bits) {
    return random.nextLong() >> random.nextInt(64 - bits, 64);
  }

  private static String anyText(Random random, int length) {
    int[] units = random.ints(length, ' ', random.nextInt(3) == 0 ? 0x10000 : 0x7f).toArray();
    return new String(units, 0, length);
  }

  private static Instant anyTime(Random random) {
    return Instant.ofEpochSecond(random.nextInt() * 2L, random.nextInt(1_000_000_000));
  }

  private static String word(Random random) {
    return WORDS.get(random.nextInt(WORDS.size()));
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
