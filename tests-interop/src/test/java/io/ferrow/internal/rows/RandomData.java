package io.ferrow.internal.rows;

import io.ferrow.internal.protocol.WireType.Tag;
import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.BasicArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.ObjectArrayTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Seeded Flink types, and values for them that lean toward the edges. */
final class RandomData {
  static final List<TypeInformation<?>> PRIMITIVES =
      List.of(
          Types.BOOLEAN,
          Types.BYTE,
          Types.SHORT,
          Types.INT,
          Types.LONG,
          Types.FLOAT,
          Types.DOUBLE,
          Types.CHAR);

  private static final String UNITS = "\0\177\u0080é\u00ff\u0100\u3fff\u4000中\uffff\ud83d\ude00";

  private final Random random;

  RandomData(long seed) {
    random = new Random(seed);
  }

  TypeInformation<?> type(int depth) {
    switch (random.nextInt(depth == 0 ? 5 : 12)) {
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
        return ObjectArrayTypeInfo.getInfoFor(type(depth - 1));
      case 6:
        return Types.LIST(type(depth - 1));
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
  Object value(TypeInformation<?> type) {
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
      case MAP:
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
          map.put(value(parts.get(0)), nullable(parts.get(1)));
        }
        return map;
      case TUPLE:
        Tuple tuple = Tuple.newInstance(parts.size());
        IntStream.range(0, parts.size()).forEach(i -> tuple.setField(value(parts.get(i)), i));
        return tuple;
      case ROW:
        return Row.ofKind(
            pick(List.of(RowKind.values())), parts.stream().map(this::nullable).toArray());
      default:
        return scalar(tag);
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
      default:
        return random.nextInt(10) == 0 ? null : text();
    }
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
