package io.ferrow.internal.codec;

import io.ferrow.internal.types.TableTypes;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryFormat;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.extraction.ExtractionUtils;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.Row;

/**
 * Refuses a value that Flink's Table serializers would ruin, or fail on without naming its field.
 *
 * <p>They turn a lone surrogate into {@code ?} and a decimal that is too large into null, ignore a
 * {@code DecimalData}'s own scale, and pair a Row's fields by position whatever their names.
 */
final class TableGuard {
  private final DataType type;
  private final LogicalType stored;
  private final Class<?> valueClass;
  private final List<String> names;
  private final RowPositions order;
  private final List<TableGuard> parts;

  /** What reads each field of a RowData, or of a structured type's own class. */
  private final List<UnaryOperator<Object>> getters = new ArrayList<>();

  TableGuard(DataType type) {
    this.type = type;
    stored = TableTypes.stored(type.getLogicalType());
    Class<?> boxed = MethodType.methodType(type.getConversionClass()).wrap().returnType();
    // Flink takes an Object[] for any object array.
    valueClass = Object[].class.isAssignableFrom(boxed) ? Object[].class : boxed;
    names = DataType.getFieldNames(type);
    order = new RowPositions(names);
    parts = type.getChildren().stream().map(TableGuard::new).collect(Collectors.toList());
    for (int i = 0; valueClass != Row.class && i < names.size(); i++) {
      getters.add(getter(i));
    }
  }

  private UnaryOperator<Object> getter(int position) {
    if (RowData.class.isAssignableFrom(valueClass)) {
      LogicalType field = stored.getChildren().get(position).copy(true);
      RowData.FieldGetter getter = RowData.createFieldGetter(field, position);
      return row -> getter.getFieldOrNull((RowData) row);
    }
    Field member = ExtractionUtils.getStructuredField(valueClass, names.get(position));
    member.setAccessible(true);
    return object -> Fields.get(member, object);
  }

  void check(Object value) {
    if (value == null) {
      return;
    }
    if (!valueClass.isInstance(value)) {
      throw BadValueException.ofWrongClass(type + " in a " + valueClass.getTypeName(), value);
    }
    if (value instanceof String && !TableTypes.isRaw(stored)) {
      checkText((String) value);
    } else if (value instanceof BinaryStringData) {
      checkText(((BinaryStringData) value).getJavaObject());
    } else if (value instanceof BigDecimal && stored instanceof DecimalType) {
      checkDecimal((BigDecimal) value, (DecimalType) stored);
    } else if (value instanceof DecimalData && stored instanceof DecimalType) {
      checkDecimal((DecimalData) value, (DecimalType) stored);
    } else if (!parts.isEmpty()) {
      checkParts(value);
    }
  }

  private void checkParts(Object value) {
    if (value instanceof Row) {
      checkFields(order.positional((Row) value)::getField);
    } else if (value instanceof RowData) {
      checkRowData((RowData) value);
    } else if (stored.is(LogicalTypeRoot.STRUCTURED_TYPE)) {
      if (value.getClass() != valueClass) {
        throw BadValueException.mistyped(BadValueException.cutDown(valueClass, value));
      }
      checkFields(i -> getters.get(i).apply(value));
    } else if (value instanceof Map) {
      checkItems(((Map<?, ?>) value).keySet(), 0, "key");
      checkItems(((Map<?, ?>) value).values(), 1, "value");
    } else if (value instanceof GenericMapData) {
      checkItems(elementsOf(((GenericMapData) value).keyArray()), 0, "key");
      checkItems(elementsOf(((GenericMapData) value).valueArray()), 1, "value");
    } else {
      checkItems(elementsOf(value), 0, null);
    }
  }

  private void checkRowData(RowData row) {
    if (row.getArity() != parts.size()) {
      throw BadValueException.mistyped(
          "the RowData has " + row.getArity() + " fields, but its type declares " + names);
    }
    if (row instanceof GenericRowData) {
      checkFields(((GenericRowData) row)::getField);
    } else if (!(row instanceof BinaryFormat)) {
      checkFields(i -> getters.get(i).apply(row));
    }
  }

  /** There is nothing to check in an array that is primitive, or already in its final bytes. */
  private static List<?> elementsOf(Object array) {
    if (array instanceof GenericArrayData && !((GenericArrayData) array).isPrimitiveArray()) {
      return Arrays.asList(((GenericArrayData) array).toObjectArray());
    } else if (array instanceof Object[]) {
      return Arrays.asList((Object[]) array);
    }
    return array instanceof List ? (List<?>) array : List.of();
  }

  private void checkFields(IntFunction<Object> field) {
    for (int i = 0; i < parts.size(); i++) {
      try {
        parts.get(i).check(field.apply(i));
      } catch (BadValueException e) {
        throw e.inField(names.get(i));
      }
    }
  }

  private void checkItems(Iterable<?> items, int part, String half) {
    // A multiset's counts have no type of their own.
    if (part == parts.size()) {
      return;
    }
    int index = 0;
    try {
      for (Object item : items) {
        parts.get(part).check(item);
        index++;
      }
    } catch (BadValueException e) {
      throw (half == null ? e : e.inField(half)).atIndex(index);
    }
  }

  private static void checkText(String text) {
    if (text != null
        && hasSurrogate(text)
        && text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw BadValueException.mistyped(
          "the text holds a lone UTF-16 surrogate, which a Table's UTF-8 cannot; mend it upstream");
    }
  }

  /** The loop is so plain that the JIT drops it for Latin-1 text. */
  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  private static void checkDecimal(DecimalData value, DecimalType type) {
    if (value.scale() != type.getScale()) {
      throw BadValueException.mistyped(
          String.format(
              "the DecimalData has scale %d, so Flink would write another number for %s; make it"
                  + " with the column's precision and scale",
              value.scale(), type));
    }
  }

  private static void checkDecimal(BigDecimal value, DecimalType type) {
    boolean isUsual = value.scale() == type.getScale() && value.precision() <= type.getPrecision();
    if (!isUsual
        && DecimalData.fromBigDecimal(value, type.getPrecision(), type.getScale()) == null) {
      throw BadValueException.mistyped(
          "the value does not fit " + type + ", so Flink would make it null; declare a wider type");
    }
  }
}
