package io.ferrow.internal.wire;

import io.ferrow.internal.codec.RowPositions;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.TypeTree.Tag;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;

/** Gives Rows their field names back. A serializer that Flink has restored knows none. */
final class RowNames {
  private RowNames() {}

  /** Changes {@code value} in place where it can. */
  @SuppressWarnings("unchecked")
  static Object restore(Object value, TypeTree type) {
    List<TypeTree> parts = type.parts();
    if (value instanceof Row) {
      Object[] fields = new Object[parts.size()];
      Arrays.setAll(fields, i -> restore(((Row) value).getField(i), parts.get(i)));
      return new RowPositions(type.names()).rowOf(((Row) value).getKind(), fields);
    } else if (value instanceof Either && type.tag() == Tag.EITHER) {
      Either<?, ?> either = (Either<?, ?>) value;
      return either.isLeft()
          ? Either.Left(restore(either.left(), parts.get(0)))
          : Either.Right(restore(either.right(), parts.get(1)));
    } else if (value instanceof Tuple && type.tag() == Tag.TUPLE) {
      for (int i = 0; i < parts.size(); i++) {
        ((Tuple) value).setField(restore(((Tuple) value).getField(i), parts.get(i)), i);
      }
    } else if (value instanceof Object[]) {
      Arrays.asList((Object[]) value).replaceAll(element -> restore(element, parts.get(0)));
    } else if (value instanceof List && type.tag() != Tag.POJO) {
      ((List<Object>) value).replaceAll(element -> restore(element, parts.get(0)));
    } else if (value instanceof Map && (type.tag() == Tag.MAP || type.tag() == Tag.NULLABLE_MAP)) {
      ((Map<?, Object>) value).replaceAll((key, entry) -> restore(entry, parts.get(1)));
    }
    return value;
  }
}
