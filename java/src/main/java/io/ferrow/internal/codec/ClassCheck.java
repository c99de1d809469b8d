package io.ferrow.internal.codec;

import io.ferrow.internal.types.FlinkTypes;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Either;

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
      throw BadValueException.ofWrongClass(type, value);
    }
    List<TypeInformation<?>> parts = FlinkTypes.partsOf(type);
    switch (FlinkTypes.tagOf(type)) {
      case LIST:
      case NULLABLE_LIST:
      case SET:
      case NULLABLE_SET:
        checkElements(parts.get(0), (Collection<?>) value);
        break;
      case BASIC_ARRAY:
      case OBJECT_ARRAY:
        checkElements(parts.get(0), Arrays.asList((Object[]) value));
        break;
      case MAP:
      case NULLABLE_MAP:
        checkEntries(parts, (Map<?, ?>) value);
        break;
      case MULTISET:
        checkEntries(List.of(parts.get(0), Types.INT), (Map<?, ?>) value);
        break;
      case EITHER:
        Either<?, ?> either = (Either<?, ?>) value;
        checkField("left", parts.get(0), either.isLeft() ? either.left() : null);
        checkField("right", parts.get(1), either.isRight() ? either.right() : null);
        break;
      case ROW:
      case TUPLE:
      case POJO:
        List<String> names = FlinkTypes.fieldNames(type);
        for (int i = 0; i < parts.size(); i++) {
          checkField(names.get(i), parts.get(i), Fields.get(type, value, i, names.get(i)));
        }
        break;
      default:
        break;
    }
  }

  private static void checkField(String name, TypeInformation<?> type, Object value) {
    try {
      check(type, value);
    } catch (BadValueException e) {
      throw e.inField(name);
    }
  }

  private static void checkElements(TypeInformation<?> type, Collection<?> elements) {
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
