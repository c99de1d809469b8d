package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import io.ferrow.testing.CollectionTypes;
import io.ferrow.testing.Samples.Box;
import io.ferrow.testing.Samples.Color;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.BasicArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.MultisetTypeInfo;
import org.apache.flink.api.java.typeutils.ObjectArrayTypeInfo;
import org.apache.flink.streaming.api.typeinfo.python.PickledByteArrayTypeInfo;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Seeded Flink types, and values for them that lean toward the edges. */
public final class RandomData {
  public static final List<TypeInformation<?>> PRIMITIVES =
      List.of(
          Types.BOOLEAN,
          Types.BYTE,
          Types.SHORT,
          Types.INT,
          Types.LONG,
          Types.FLOAT,
          Types.DOUBLE,
          Types.CHAR);

  private static final List<TypeInformation<?>> RARE_SCALARS =
      List.of(
          Types.BIG_INT,
          Types.BIG_DEC,
          BasicTypeInfo.DATE_TYPE_INFO,
          Types.SQL_DATE,
          Types.SQL_TIME,
          Types.SQL_TIMESTAMP,
          Types.INSTANT,
          Types.LOCAL_DATE,
          Types.LOCAL_TIME,
          Types.LOCAL_DATE_TIME,
          Types.ENUM(Color.class),
          PickledByteArrayTypeInfo.PICKLED_BYTE_ARRAY_TYPE_INFO);

  /** The types that can spell null with no flag. */
  private static final Set<Tag> BARE_NULLS =
      EnumSet.of(
          Tag.STRING,
          Tag.BIG_INTEGER,
          Tag.BIG_DECIMAL,
          Tag.DATE,
          Tag.TIME,
          Tag.INSTANT,
          Tag.LOCAL_DATE,
          Tag.LOCAL_TIME,
          Tag.LOCAL_DATE_TIME,
          Tag.POJO,
          Tag.NULLABLE_LIST,
          Tag.NULLABLE_SET,
          Tag.NULLABLE_MAP);

  private static final String UNITS = "\0\177\u0080é\u00ff\u0100\u3fff\u4000中\uffff\ud83d\ude00";

  private final Random random;

  public RandomData(long seed) {
    random = new Random(seed);
  }

  public TypeInformation<?> type(int depth) {
    switch (random.nextInt(depth == 0 ? 7 : 20)) {
      case 0:
      case 1:
        return pick(PRIMITIVES);
      case 2:
        return Types.STRING;
      case 3:
        return Types.PRIMITIVE_ARRAY(pick(PRIMITIVES));
      case 4:
        Class<?> element = (random.nextBoolean() ? Types.STRING : pick(PRIMITIVES)).getTypeClass();
        return BasicArrayTypeInfo.getInfoFor(Array.newInstance(element, 0).getClass());
      case 5:
      case 6:
        return pick(RARE_SCALARS);
      case 9:
        return ObjectArrayTypeInfo.getInfoFor(type(depth - 1));
      case 10:
        return Types.LIST(type(depth - 1));
      case 11:
        return new MultisetTypeInfo<>(type(depth - 1));
      case 12:
        return Types.EITHER(type(depth - 1), type(depth - 1));
      case 13:
        return Types.POJO(Box.class, Map.of("extra", type(depth - 1), "value", type(depth - 1)));
      case 14:
        return Types.<Tuple>TUPLE(Types.VOID, type(depth - 1));
      case 15:
      case 16:
        return pick(CollectionTypes.around(type(depth - 1), type(0)));
      case 7:
        return Types.MAP(type(depth - 1), type(depth - 1));
      case 8:
        return Types.<Tuple>TUPLE(fieldTypes(depth));
      default:
        TypeInformation<?>[] types = fieldTypes(depth);
        return Types.ROW_NAMED(
            IntStream.range(0, types.length).mapToObj(i -> "名" + i).toArray(String[]::new), types);
    }
  }

  private TypeInformation<?>[] fieldTypes(int depth) {
    boolean isWide = random.nextInt(4) == 0;
    return Stream.generate(() -> type(isWide ? 0 : depth - 1))
        .limit(random.nextInt(isWide ? 26 : 5))
        .toArray(TypeInformation<?>[]::new);
  }

  /** A value for a place with no null flag. */
  public Object value(TypeInformation<?> type) {
    boolean isNull = BARE_NULLS.contains(FlinkTypes.tagOf(type)) && random.nextInt(10) == 0;
    return isNull ? null : present(type);
  }

  private Object present(TypeInformation<?> type) {
    List<TypeInformation<?>> parts = FlinkTypes.partsOf(type);
    int count = random.nextInt(4);
    Tag tag = FlinkTypes.tagOf(type);
    switch (tag) {
      case PRIMITIVE_ARRAY:
      case BASIC_ARRAY:
      case OBJECT_ARRAY:
        Object array = Array.newInstance(type.getTypeClass().getComponentType(), count);
        for (int i = 0; i < count; i++) {
          Array.set(
              array, i, tag == Tag.PRIMITIVE_ARRAY ? value(parts.get(0)) : nullable(parts.get(0)));
        }
        return array;
      case LIST:
        return Stream.generate(() -> value(parts.get(0))).limit(count).collect(Collectors.toList());
      case NULLABLE_LIST:
        return Stream.generate(() -> nullable(parts.get(0))).limit(count).toList();
      case SET:
      case NULLABLE_SET:
        return new LinkedHashSet<>(
            Stream.generate(() -> nullable(parts.get(0))).limit(count).toList());
      case MAP:
      case NULLABLE_MAP:
      case MULTISET:
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
          Object key = tag == Tag.NULLABLE_MAP ? nullable(parts.get(0)) : value(parts.get(0));
          map.put(key, tag == Tag.MULTISET ? (Object) (i + 1) : nullable(parts.get(1)));
        }
        return map;
      case EITHER:
        return count < 2 ? Either.Left(present(parts.get(0))) : Either.Right(present(parts.get(1)));
      case POJO:
        return Box.of(nullable(parts.get(0)), nullable(parts.get(1)));
      case TUPLE:
        Tuple tuple = Tuple.newInstance(parts.size());
        IntStream.range(0, parts.size()).forEach(i -> tuple.setField(value(parts.get(i)), i));
        return tuple;
      case ROW:
        return Row.ofKind(
            pick(List.of(RowKind.values())), parts.stream().map(this::nullable).toArray());
      default:
        return RARE_SCALARS.contains(type) ? rareScalar(type) : scalar(tag);
    }
  }

  private Object nullable(TypeInformation<?> type) {
    return random.nextInt(4) == 0 ? null : value(type);
  }

  private Object scalar(Tag tag) {
    long bits =
        pick(
            List.of(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong(), random.nextLong()));
    switch (tag) {
      case BOOLEAN:
        return bits < 0;
      case BYTE:
        return (byte) (bits >> 56);
      case SHORT:
        return (short) (bits >> 48);
      case INTEGER:
        return (int) (bits >> 32);
      case LONG:
        return bits;
      case FLOAT:
        return Float.intBitsToFloat((int) (bits >> 32));
      case DOUBLE:
        return Double.longBitsToDouble(bits);
      case CHARACTER:
        return (char) (bits >> 48);
      case VOID:
        return null;
      default:
        return text();
    }
  }

  private Object rareScalar(TypeInformation<?> type) {
    long millis = random.nextLong() >> random.nextInt(64);
    long seconds = random.nextLong() >> 9 + random.nextInt(55);
    int nanos = random.nextInt(1_000_000_000);
    nanos -= nanos % pick(List.of(1, 1000, 1_000_000, 1_000_000_000));
    LocalDateTime local = LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
    return switch (FlinkTypes.tagOf(type)) {
      case BIG_INTEGER -> bigInteger();
      case BIG_DECIMAL ->
          new BigDecimal(bigInteger(), random.nextInt() >> pick(List.of(0, 27, 29)));
      case DATE -> type == Types.SQL_DATE ? new java.sql.Date(millis) : new Date(millis);
      case TIME -> new Time(millis);
      case TIMESTAMP -> Timestamp.from(Instant.ofEpochSecond(seconds / 4, nanos));
      case INSTANT -> Instant.ofEpochSecond(seconds, nanos);
      case LOCAL_DATE -> local.toLocalDate();
      case LOCAL_TIME -> local.toLocalTime();
      case LOCAL_DATE_TIME -> local;
      case ENUM -> pick(List.of(Color.values()));
      default -> bigInteger().toByteArray();
    };
  }

  /** Small ones come from valueOf, which is what gives 0, 1 and 10 their short forms. */
  private BigInteger bigInteger() {
    BigInteger number = new BigInteger(random.nextInt(pick(List.of(6, 70, 300))), random);
    BigInteger signed = random.nextBoolean() ? number : number.negate();
    return signed.bitLength() < 64 ? BigInteger.valueOf(signed.longValue()) : signed;
  }

  private String text() {
    char[] units = new char[random.nextInt(random.nextInt(8) == 0 ? 200 : 24)];
    int oddOneIn = pick(List.of(1, 20, Integer.MAX_VALUE));
    for (int i = 0; i < units.length; i++) {
      units[i] =
          random.nextInt(oddOneIn) == 0
              ? UNITS.charAt(random.nextInt(UNITS.length()))
              : (char) random.nextInt(128);
    }
    return new String(units);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
