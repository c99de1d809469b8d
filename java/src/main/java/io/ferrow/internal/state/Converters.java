package io.ferrow.internal.state;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Migration;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;
import org.apache.flink.util.InstantiationUtil;

/** Carries out a {@link Migration} on Java's objects. */
final class Converters {
  private static final Map<Tag, Function<Number, Object>> WIDENINGS =
      Map.of(
          Tag.SHORT, Number::shortValue,
          Tag.INTEGER, Number::intValue,
          Tag.LONG, Number::longValue,
          Tag.FLOAT, Number::floatValue,
          Tag.DOUBLE, Number::doubleValue);

  private Converters() {}

  /** What makes a value of {@code type} from a saved one. A null stays null. */
  static UnaryOperator<Object> of(Migration migration, TypeInformation<?> type, Codecs codecs) {
    UnaryOperator<Object> converter = ofPresent(migration, type, codecs);
    return saved -> saved == null ? null : converter.apply(saved);
  }

  private static UnaryOperator<Object> ofPresent(
      Migration migration, TypeInformation<?> type, Codecs codecs) {
    switch (migration.kind) {
      case WIDEN:
        return widening(type);
      case ROW:
        return ofRow(migration.sources, FlinkTypes.partsOf(type), codecs);
      case PARTS:
        List<TypeInformation<?>> types = FlinkTypes.partsOf(type);
        List<UnaryOperator<Object>> parts = new ArrayList<>();
        for (int i = 0; i < migration.parts.size(); i++) {
          // A multiset's type does not name its counts.
          parts.add(
              of(migration.parts.get(i), i < types.size() ? types.get(i) : Types.INT, codecs));
        }
        return ofParts(type, parts);
      default:
        return UnaryOperator.identity();
    }
  }

  private static UnaryOperator<Object> widening(TypeInformation<?> type) {
    if (type.getTypeClass() == BigDecimal.class) {
      // Its serializer gives it the new scale.
      return saved -> new BigDecimal(saved.toString());
    }
    Function<Number, Object> widening = WIDENINGS.get(FlinkTypes.tagOf(type));
    if (widening == null) {
      throw new SchemaMismatchException(
          "A saved decimal cannot be widened to " + type + ". Declare it as a BigDecimal.");
    }
    return saved -> widening.apply((Number) saved);
  }

  private static UnaryOperator<Object> ofRow(
      List<Migration.Source> sources, List<TypeInformation<?>> types, Codecs codecs) {
    List<Function<Row, Object>> fields = new ArrayList<>();
    for (Migration.Source source : sources) {
      TypeInformation<?> type = types.get(fields.size());
      if (source.migration != null) {
        UnaryOperator<Object> converter = of(source.migration, type, codecs);
        fields.add(saved -> converter.apply(saved.getField(source.position)));
      } else {
        Codec codec = codecs.of(type);
        fields.add(saved -> source.added == null ? null : codec.read(new ByteSource(source.added)));
      }
    }
    return saved ->
        Row.ofKind(
            ((Row) saved).getKind(),
            fields.stream().map(field -> field.apply((Row) saved)).toArray());
  }

  private static UnaryOperator<Object> ofParts(
      TypeInformation<?> type, List<UnaryOperator<Object>> parts) {
    switch (FlinkTypes.tagOf(type)) {
      case TUPLE:
        return saved -> {
          Tuple tuple = (Tuple) InstantiationUtil.instantiate(type.getTypeClass());
          for (int i = 0; i < parts.size(); i++) {
            tuple.setField(parts.get(i).apply(((Tuple) saved).getField(i)), i);
          }
          return tuple;
        };
      case EITHER:
        return saved -> {
          Either<?, ?> either = (Either<?, ?>) saved;
          return either.isLeft()
              ? Either.Left(parts.get(0).apply(either.left()))
              : Either.Right(parts.get(1).apply(either.right()));
        };
      case MAP:
      case NULLABLE_MAP:
      case MULTISET:
        return saved -> {
          Map<Object, Object> map = new HashMap<>();
          ((Map<?, ?>) saved)
              .forEach((key, value) -> map.put(parts.get(0).apply(key), parts.get(1).apply(value)));
          return map;
        };
      case SET:
      case NULLABLE_SET:
        return saved -> new HashSet<>(elements(saved, parts.get(0)));
      case LIST:
      case NULLABLE_LIST:
        return saved -> elements(saved, parts.get(0));
      default:
        return saved -> {
          List<Object> elements = elements(saved, parts.get(0));
          Object array = Array.newInstance(type.getTypeClass().getComponentType(), elements.size());
          for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i));
          }
          return array;
        };
    }
  }

  /** Those of a collection or an array, converted. */
  private static List<Object> elements(Object saved, UnaryOperator<Object> converter) {
    Stream<?> all =
        saved instanceof Collection
            ? ((Collection<?>) saved).stream()
            : IntStream.range(0, Array.getLength(saved)).mapToObj(i -> Array.get(saved, i));
    return all.map(converter).collect(Collectors.toList());
  }
}
