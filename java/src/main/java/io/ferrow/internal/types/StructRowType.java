package io.ferrow.internal.types;

import io.ferrow.internal.protocol.TypeTree.Tag;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;

/**
 * A Row type whose fields are in the order of a Rust struct. To Flink it is like any other, but
 * nobody has said that a Java job had this order too.
 */
public final class StructRowType extends RowTypeInfo {
  private static final long serialVersionUID = 1L;

  StructRowType(List<String> names, TypeInformation<?>[] types) {
    super(types, names.toArray(new String[0]));
  }

  /**
   * Two fields of such a Row, anywhere in a type, that Flink would restore in each other's place.
   */
  public static Optional<String> findInterchangeable(TypeInformation<?> type) {
    List<TypeInformation<?>> parts = FlinkTypes.partsOf(FlinkTypes.contentOf(type));
    if (FlinkTypes.contentOf(type) instanceof StructRowType) {
      List<String> names = FlinkTypes.fieldNames(FlinkTypes.contentOf(type));
      List<Object> looks = looksOf(parts);
      for (int i = 0; i < looks.size(); i++) {
        int first = looks.indexOf(looks.get(i));
        if (first < i) {
          return Optional.of(names.get(first) + " and " + names.get(i));
        }
      }
    }
    return parts.stream().flatMap(part -> findInterchangeable(part).stream()).findFirst();
  }

  private static List<Object> looksOf(List<TypeInformation<?>> types) {
    return types.stream().map(StructRowType::lookOf).collect(Collectors.toList());
  }

  /** What a snapshot shows of a type, less the order of a Row's fields, which may differ too. */
  private static Object lookOf(TypeInformation<?> type) {
    Tag tag = FlinkTypes.tagOf(type);
    List<Object> parts = looksOf(FlinkTypes.partsOf(type));
    if (tag == Tag.ROW) {
      return parts.stream()
          .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }
    // By the serializer's class, which different types may share, as pickle does that of bytes.
    Class<?> serializer = type.createSerializer(new SerializerConfigImpl()).getClass();
    return tag == Tag.PRIMITIVE_ARRAY || parts.isEmpty() ? serializer : List.of(serializer, parts);
  }
}
