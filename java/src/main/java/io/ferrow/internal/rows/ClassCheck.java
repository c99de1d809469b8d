package io.ferrow.internal.rows;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Row;

/**
 * Finds the value behind a {@link ClassCastException}, which names no field.
 *
 * <p>Codecs and Flink's serializers just cast. This walk runs only after a write or a copy has
 * failed.
 */
public final class ClassCheck {
  private ClassCheck() {}

  /** Names the first part of {@code value} that has a wrong class, if there is one. */
  public static Optional<BadValueException> explain(TypeInformation<?> type, Object value) {
    try {
      check(type, value);
      return Optional.empty();
    } catch (BadValueException found) {
      return Optional.of(found);
    }
  }

  private static void check(TypeInformation<?> type, Object value) {
    if (value == null) {
      return;
    }
    // Flink takes an Object[] for any object array.
    boolean bothObjectArrays =
        value instanceof Object[] && Object[].class.isAssignableFrom(type.getTypeClass());
    if (!bothObjectArrays && !type.getTypeClass().isInstance(value)) {
      throw BadValueException.mistyped(
          "it is declared as "
              + type
              + ", but the value is a "
              + value.getClass().getTypeName()
              + "; mend the value, or the stream's declared type");
    }
    List<TypeInformation<?>> parts = FlinkTypes.partsOf(type);
    switch (FlinkTypes.tagOf(type)) {
      case LIST:
        checkElements(parts.get(0), (List<?>) value);
        break;
      case BASIC_ARRAY:
      case OBJECT_ARRAY:
        checkElements(parts.get(0), Arrays.asList((Object[]) value));
        break;
      case MAP:
        checkEntries(parts, (Map<?, ?>) value);
        break;
      case ROW:
      case TUPLE:
      case POJO:
        List<String> names = FlinkTypes.fieldNames(type);
        for (int i = 0; i < parts.size(); i++) {
          checkField(names.get(i), parts.get(i), field(type, value, i, names.get(i)));
        }
        break;
      default:
        break;
    }
  }

  private static Object field(TypeInformation<?> type, Object record, int position, String name) {
    if (record instanceof Row) {
      Row row = (Row) record;
      if (row.getFieldNames(false) != null) {
        return row.getField(name);
      }
      return position < row.getArity() ? row.getField(position) : null;
    }
    if (type.isTupleType()) {
      return ((Tuple) record).getField(position);
    }
    return PojoCodec.get(PojoCodec.member(type, position), record);
  }

  private static void checkField(String name, TypeInformation<?> type, Object value) {
    try {
      check(type, value);
    } catch (BadValueException e) {
      throw e.inField(name);
    }
  }

  private static void checkElements(TypeInformation<?> type, List<?> elements) {
    int index = 0;
    try {
      for (Object element : elements) {
        check(type, element);
        index++;
      }
    } catch (BadValueException e) {
      throw e.atIndex(index);
    }
  }

  private static void checkEntries(List<TypeInformation<?>> types, Map<?, ?> map) {
    int index = 0;
    try {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        checkField("key", types.get(0), entry.getKey());
        checkField("value", types.get(1), entry.getValue());
        index++;
      }
    } catch (BadValueException e) {
      throw e.atIndex(index);
    }
  }
}
