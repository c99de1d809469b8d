package io.ferrow.internal.types;

import io.ferrow.internal.protocol.TypeTree.Tag;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;

/**
 * Row types whose fields are in the order of a Rust struct. Nobody has said that a Java job had
 * this order too. They are known only in the JVM that builds the job.
 */
public final class StructRows {
  /**
   * Each such type's own array of names, which counts by identity. The type itself equals any other
   * with the same parts, and PyFlink would not take a subclass.
   */
  private static final Set<String[]> MADE =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private StructRows() {}

  static RowTypeInfo of(List<String> names, TypeInformation<?>[] types) {
    RowTypeInfo type = new RowTypeInfo(types, names.toArray(new String[0]));
    MADE.add(type.getFieldNames());
    return type;
  }

  private static boolean isOne(TypeInformation<?> type) {
    return type instanceof RowTypeInfo && MADE.contains(((RowTypeInfo) type).getFieldNames());
  }

  /**
   * Two fields of such a Row, anywhere in a type, that Flink would restore in each other's place.
   */
  public static Optional<String> findInterchangeable(TypeInformation<?> type) {
    List<TypeInformation<?>> parts = FlinkTypes.partsOf(FlinkTypes.contentOf(type));
    if (isOne(FlinkTypes.contentOf(type))) {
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
    return types.stream().map(StructRows::lookOf).collect(Collectors.toList());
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
