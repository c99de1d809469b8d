package io.ferrow.internal.rows;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.WireType;
import io.ferrow.internal.protocol.WireType.Tag;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.BasicArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.CompositeType;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.api.java.typeutils.ListTypeInfo;
import org.apache.flink.api.java.typeutils.MapTypeInfo;
import org.apache.flink.api.java.typeutils.ObjectArrayTypeInfo;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.api.java.typeutils.TupleTypeInfo;

/** Converts between Flink's {@link TypeInformation} and the protocol's {@link WireType}. */
public final class FlinkTypes {
  private static final int MAX_DEPTH = 100;

  /** In the order of their tags. */
  private static final List<TypeInformation<?>> SCALARS =
      List.of(
          Types.BOOLEAN,
          Types.BYTE,
          Types.SHORT,
          Types.INT,
          Types.LONG,
          Types.FLOAT,
          Types.DOUBLE,
          Types.CHAR,
          Types.STRING);

  private FlinkTypes() {}

  /** Describes any type. One that Ferrow cannot carry matters only if a function reads it. */
  public static WireType describe(TypeInformation<?> type) {
    return describe(type, 0);
  }

  private static WireType describe(TypeInformation<?> type, int depth) {
    if (depth > MAX_DEPTH) {
      throw new FerrowException(
          "The stream's type nests more than " + MAX_DEPTH + " deep; flatten it");
    }
    Tag tag = tagOf(type);
    List<WireType> parts = new ArrayList<>();
    partsOf(type).forEach(part -> parts.add(describe(part, depth + 1)));
    List<String> names =
        tag == Tag.ROW || tag == Tag.POJO
            ? fieldNames(type)
            : Collections.nCopies(parts.size(), "");
    String className = tag == Tag.POJO || tag == Tag.KRYO ? type.getTypeClass().getName() : "";
    return new WireType(tag, tag == Tag.UNSUPPORTED ? type.toString() : className, names, parts);
  }

  /** Flink's own equality ignores the names of a Row's fields. This does not. */
  public static boolean areSame(TypeInformation<?> one, TypeInformation<?> other) {
    return one.equals(other) && describe(one).equals(describe(other));
  }

  /** The first Tuple or POJO class in a type that cannot be made empty and then filled, if any. */
  public static Optional<Class<?>> findUnmakeable(TypeInformation<?> type) {
    Class<?> made = type.getTypeClass();
    boolean isMade = tagOf(type) == Tag.TUPLE || tagOf(type) == Tag.POJO;
    if (isMade
        && (Modifier.isAbstract(made.getModifiers())
            || Stream.of(made.getConstructors())
                .noneMatch(each -> each.getParameterCount() == 0))) {
      return Optional.of(made);
    }
    return partsOf(type).stream().flatMap(part -> findUnmakeable(part).stream()).findFirst();
  }

  /** Builds a Rust type's default Flink type. */
  public static TypeInformation<?> build(WireType type) {
    TypeInformation<?>[] parts =
        type.parts().stream().map(FlinkTypes::build).toArray(TypeInformation<?>[]::new);
    switch (type.tag()) {
      case PRIMITIVE_ARRAY:
        return Types.PRIMITIVE_ARRAY(parts[0]);
      case OBJECT_ARRAY:
        // Types.OBJECT_ARRAY would give another layout for strings.
        return ObjectArrayTypeInfo.getInfoFor(parts[0]);
      case LIST:
        return Types.LIST(parts[0]);
      case MAP:
        return Types.MAP(parts[0], parts[1]);
      case TUPLE:
        return Types.<Tuple>TUPLE(parts);
      case ROW:
        return Types.ROW_NAMED(type.names().toArray(new String[0]), parts);
      default:
        return SCALARS.get(type.tag().ordinal());
    }
  }

  static Tag tagOf(TypeInformation<?> type) {
    if (SCALARS.contains(type)) {
      return Tag.values()[SCALARS.indexOf(type)];
    } else if (type instanceof RowTypeInfo) {
      return Tag.ROW;
    } else if (type instanceof TupleTypeInfo) {
      return Tag.TUPLE;
    } else if (type instanceof PojoTypeInfo) {
      return Tag.POJO;
    } else if (type instanceof ListTypeInfo) {
      return Tag.LIST;
    } else if (type instanceof MapTypeInfo) {
      return Tag.MAP;
    } else if (type instanceof PrimitiveArrayTypeInfo) {
      return Tag.PRIMITIVE_ARRAY;
    } else if (type instanceof BasicArrayTypeInfo) {
      return Tag.BASIC_ARRAY;
    } else if (type instanceof ObjectArrayTypeInfo) {
      return Tag.OBJECT_ARRAY;
    } else if (type instanceof GenericTypeInfo) {
      return Tag.KRYO;
    }
    // By name, because the class is in flink-python, which most jobs do not have.
    return type.getClass().getSimpleName().equals("PickledByteArrayTypeInfo")
        ? Tag.PICKLED
        : Tag.UNSUPPORTED;
  }

  /** An element's type; a key's and a value's; or those of the fields. */
  static List<TypeInformation<?>> partsOf(TypeInformation<?> type) {
    switch (tagOf(type)) {
      case PRIMITIVE_ARRAY:
        return List.of(((PrimitiveArrayTypeInfo<?>) type).getComponentType());
      case BASIC_ARRAY:
        return List.of(((BasicArrayTypeInfo<?, ?>) type).getComponentInfo());
      case OBJECT_ARRAY:
        return List.of(((ObjectArrayTypeInfo<?, ?>) type).getComponentInfo());
      case LIST:
        return List.of(((ListTypeInfo<?>) type).getElementTypeInfo());
      case MAP:
        MapTypeInfo<?, ?> map = (MapTypeInfo<?, ?>) type;
        return List.of(map.getKeyTypeInfo(), map.getValueTypeInfo());
      case TUPLE:
      case ROW:
      case POJO:
        List<TypeInformation<?>> fields = new ArrayList<>();
        for (int i = 0; i < type.getArity(); i++) {
          fields.add(((CompositeType<?>) type).getTypeAt(i));
        }
        return fields;
      default:
        return List.of();
    }
  }

  /** The names of a Row's, Tuple's or POJO's fields. */
  static List<String> fieldNames(TypeInformation<?> record) {
    return List.of(((CompositeType<?>) record).getFieldNames());
  }
}
