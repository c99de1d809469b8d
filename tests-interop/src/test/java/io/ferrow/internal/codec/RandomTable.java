package io.ferrow.internal.codec;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Seeded SQL types, and values for them that lean toward the edges. */
public final class RandomTable {
  private final Random random;

  public RandomTable(long seed) {
    random = new Random(seed);
  }

  public DataType type(int depth) {
    DataType type =
        switch (depth == 0 ? 0 : random.nextInt(8)) {
          case 0, 1, 2 -> scalarType();
          case 3, 4 -> DataTypes.ARRAY(type(depth - 1));
          case 5 -> DataTypes.MAP(type(depth - 1), type(depth - 1));
          case 6 -> random.nextBoolean() ? DataTypes.MULTISET(type(depth - 1)) : row(depth);
          default -> row(depth);
        };
    return random.nextInt(4) == 0 ? type.notNull() : type;
  }

  /** The null bits take a second word at 57 fields. */
  public DataType row(int depth) {
    boolean isWide = random.nextInt(12) == 0;
    return DataTypes.ROW(
        IntStream.range(0, isWide ? 54 + random.nextInt(6) : random.nextInt(6))
            .mapToObj(
                i -> DataTypes.FIELD(pick("c", "名 ", "a`b,") + i, type(isWide ? 0 : depth - 1)))
            .toList());
  }

  private DataType scalarType() {
    int precision = pick(18, 19, 38, 1 + random.nextInt(38));
    return pick(
        DataTypes.BOOLEAN(),
        DataTypes.TINYINT(),
        DataTypes.SMALLINT(),
        DataTypes.INT(),
        DataTypes.BIGINT(),
        DataTypes.FLOAT(),
        DataTypes.DOUBLE(),
        DataTypes.STRING(),
        pick(DataTypes.CHAR(precision), DataTypes.VARCHAR(precision)),
        pick(DataTypes.BYTES(), DataTypes.BINARY(precision), DataTypes.VARBINARY(precision)),
        DataTypes.DECIMAL(precision, random.nextInt(precision + 1)),
        DataTypes.DECIMAL(precision, 0),
        DataTypes.DATE(),
        DataTypes.TIME(random.nextInt(4)),
        DataTypes.TIMESTAMP(random.nextInt(10)),
        DataTypes.TIMESTAMP_LTZ(random.nextInt(10)),
        DataTypes.INTERVAL(DataTypes.YEAR(4), DataTypes.MONTH()),
        DataTypes.INTERVAL(DataTypes.DAY(6), DataTypes.SECOND(3)));
  }

  private Object nullable(DataType type) {
    return type.getLogicalType().isNullable() && random.nextInt(4) == 0 ? null : value(type);
  }

  /** A value of the type's default class. */
  public Object value(DataType type) {
    List<DataType> parts = type.getChildren();
    // An array's null bits take a second word at 33 elements.
    boolean isFlat = parts.stream().allMatch(part -> part.getChildren().isEmpty());
    int count = isFlat && random.nextInt(6) == 0 ? 31 + random.nextInt(4) : random.nextInt(4);
    switch (type.getLogicalType().getTypeRoot()) {
      case ROW:
        return Row.ofKind(pick(RowKind.values()), parts.stream().map(this::nullable).toArray());
      case ARRAY:
        Object array = Array.newInstance(type.getConversionClass().getComponentType(), count);
        IntStream.range(0, count).forEach(i -> Array.set(array, i, nullable(parts.get(0))));
        return array;
      case MAP:
      case MULTISET:
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
          map.put(
              nullable(parts.get(0)),
              parts.size() == 1 ? (Object) (i + 1) : nullable(parts.get(1)));
        }
        return map;
      default:
        return scalar(type.getLogicalType());
    }
  }

  private Object scalar(LogicalType type) {
    long bits = pick(0L, -1L, Long.MAX_VALUE, Long.MIN_VALUE, random.nextLong(), random.nextLong());
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> bits < 0;
      case TINYINT -> (byte) (bits >> 56);
      case SMALLINT -> (short) (bits >> 48);
      case INTEGER -> (int) (bits >> 32);
      case BIGINT -> bits;
      // JSON has one NaN, and a row's slot would keep the bits of any other.
      case FLOAT -> Float.intBitsToFloat(Float.floatToIntBits(Float.intBitsToFloat((int) bits)));
      case DOUBLE ->
          Double.longBitsToDouble(Double.doubleToLongBits(Double.longBitsToDouble(bits)));
      case CHAR, VARCHAR -> pick("", "é", "中", "😀", "\0") + "x".repeat(random.nextInt(18));
      case BINARY, VARBINARY -> new BigInteger(random.nextInt(140), random).toByteArray();
      case DECIMAL ->
          decimal(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
      case DATE -> LocalDate.ofEpochDay(random.nextInt(3_600_000) - 700_000);
      case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofNanoOfDay(random.nextInt(86_400_000) * 1_000_000L);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> LocalDateTime.ofInstant(instant(type), ZoneOffset.UTC);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> instant(type);
      case INTERVAL_YEAR_MONTH -> Period.ofMonths((int) (bits >> 48));
      default -> Duration.ofMillis(bits >> 20);
    };
  }

  private BigDecimal decimal(int precision, int scale) {
    BigInteger most = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
    BigInteger digits = pick(most, new BigInteger(random.nextInt(128), random).mod(most));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
  }

  private Instant instant(LogicalType type) {
    int nanos = LogicalTypeChecks.getPrecision(type) > 3 ? random.nextInt(1_000_000) : 0;
    return Instant.ofEpochMilli(random.nextLong() >> 18 + random.nextInt(40)).plusNanos(nanos);
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
