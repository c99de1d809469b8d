package io.ferrow.internal.rows;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** A Flink value as plain lists and maps, which Jackson writes as the Rust side expects. */
final class JsonForm {
  private final boolean sortsMaps;

  /** With {@code sortsMaps}, values that differ only in the order of a map have the same form. */
  JsonForm(boolean sortsMaps) {
    this.sortsMaps = sortsMaps;
  }

  Object of(TypeInformation<?> type, Object value) {
    if (value == null) {
      return null;
    }
    List<TypeInformation<?>> parts = FlinkTypes.partsOf(type);
    if (value instanceof String || value instanceof Character) {
      return Map.of("utf16", value.toString().chars().boxed().collect(Collectors.toList()));
    } else if (value instanceof byte[]) {
      return Base64.getEncoder().encodeToString((byte[]) value);
    } else if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(i -> of(parts.get(0), Array.get(value, i)))
          .collect(Collectors.toList());
    } else if (value instanceof List) {
      return ((List<?>) value)
          .stream().map(element -> of(parts.get(0), element)).collect(Collectors.toList());
    } else if (value instanceof Map) {
      List<Object> pairs = new ArrayList<>();
      ((Map<?, ?>) value)
          .forEach(
              (key, item) ->
                  pairs.add(Arrays.asList(of(parts.get(0), key), of(parts.get(1), item))));
      if (sortsMaps) {
        pairs.sort(Comparator.comparing(Object::toString));
      }
      return pairs;
    } else if (value instanceof Tuple) {
      return IntStream.range(0, parts.size())
          .mapToObj(i -> of(parts.get(i), ((Tuple) value).getField(i)))
          .collect(Collectors.toList());
    } else if (value instanceof Row) {
      Row row = (Row) value;
      Map<String, Object> fields = new HashMap<>();
      fields.put("$kind", row.getKind() == RowKind.INSERT ? null : row.getKind().shortString());
      IntStream.range(0, parts.size())
          .forEach(
              i ->
                  fields.put(
                      FlinkTypes.fieldNames(type).get(i), of(parts.get(i), row.getField(i))));
      return fields;
    }
    return value.toString();
  }
}
