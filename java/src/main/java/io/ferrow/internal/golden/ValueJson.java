package io.ferrow.internal.golden;

import io.ferrow.internal.codec.Fields;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.lang.reflect.Array;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** The JSON form of a stream's value. */
public final class ValueJson {
  private ValueJson() {}

  /** The JSON for a value that fits its type. */
  public static Json of(TypeInformation<?> type, Object value) {
    if (value == null) {
      return Json.scalar(null);
    } else if (FlinkTypes.hasOwnSerializer(type)) {
      throw Json.unreadable(type);
    }
    List<TypeInformation<?>> parts = FlinkTypes.partsOf(type);
    switch (FlinkTypes.tagOf(type)) {
      case TIMESTAMP:
        return Json.scalar(((Timestamp) value).toInstant());
      case PRIMITIVE_ARRAY:
      case BASIC_ARRAY:
      case OBJECT_ARRAY:
        return value instanceof byte[] ? Json.scalar(value) : array(parts.get(0), value);
      case LIST:
      case NULLABLE_LIST:
      case SET:
      case NULLABLE_SET:
        return Json.array(all(parts.get(0), (Collection<?>) value));
      case MAP:
      case NULLABLE_MAP:
        return map(parts.get(0), parts.get(1), (Map<?, ?>) value);
      case MULTISET:
        return map(parts.get(0), Types.INT, (Map<?, ?>) value);
      case EITHER:
        Either<?, ?> either = (Either<?, ?>) value;
        return either.isLeft()
            ? Json.object(List.of("left"), List.of(of(parts.get(0), either.left())))
            : Json.object(List.of("right"), List.of(of(parts.get(1), either.right())));
      case TUPLE:
        return Json.array(fields(type, value));
      case ROW:
      case POJO:
        RowKind kind = value instanceof Row ? ((Row) value).getKind() : RowKind.INSERT;
        return Json.record(kind, FlinkTypes.fieldNames(type), fields(type, value));
      case TABLE:
        return TableJson.of(type, value);
      case KRYO:
        throw Json.unreadable(type);
      default:
        return Json.scalar(value);
    }
  }

  private static List<Json> all(TypeInformation<?> type, Collection<?> values) {
    return values.stream().map(value -> of(type, value)).collect(Collectors.toList());
  }

  private static Json array(TypeInformation<?> element, Object array) {
    return Json.array(
        IntStream.range(0, Array.getLength(array))
            .mapToObj(i -> of(element, Array.get(array, i)))
            .collect(Collectors.toList()));
  }

  private static Json map(TypeInformation<?> key, TypeInformation<?> value, Map<?, ?> map) {
    boolean hasTextKeys =
        FlinkTypes.tagOf(key) == Tag.STRING
            || FlinkTypes.tagOf(key) == Tag.TABLE && TableJson.isText(key);
    return Json.map(hasTextKeys, all(key, map.keySet()), all(value, map.values()));
  }

  private static List<Json> fields(TypeInformation<?> type, Object record) {
    List<String> names = FlinkTypes.fieldNames(type);
    List<Json> fields = new ArrayList<>();
    for (TypeInformation<?> field : FlinkTypes.partsOf(type)) {
      int position = fields.size();
      fields.add(of(field, Fields.get(type, record, position, names.get(position))));
    }
    return fields;
  }
}
