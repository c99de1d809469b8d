package io.ferrow.internal.rows;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.WireType;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Writes and reads the values of one type, in the bytes that Flink's serializer would use. */
public interface Codec {
  /** A codec for the whole of a type. */
  static Codec of(TypeInformation<?> type) {
    return of(type, FlinkTypes.describe(type));
  }

  /**
   * A codec whose bytes hold a projection of a type: some of each record's fields, in any order. It
   * takes values of the whole type, and can read only if the projection is the whole type too.
   */
  static Codec of(TypeInformation<?> type, WireType projection) {
    switch (projection.tag()) {
      case ROW:
        return new RowCodec(type, projection);
      case TUPLE:
        return new TupleCodec(type, projection);
      case POJO:
        return new PojoCodec(type, projection);
      case LIST:
        return new ListCodec(part(type, projection, 0));
      case MAP:
        return new MapCodec(part(type, projection, 0), part(type, projection, 1));
      case BASIC_ARRAY:
      case OBJECT_ARRAY:
        return new ObjectArrayCodec(type, projection.tag(), part(type, projection, 0));
      case PRIMITIVE_ARRAY:
        return new PrimitiveArrayCodec(projection.parts().get(0).tag());
      default:
        return ScalarCodec.valueOf(projection.tag().name());
    }
  }

  private static Codec part(TypeInformation<?> type, WireType projection, int index) {
    return of(FlinkTypes.partsOf(type).get(index), projection.parts().get(index));
  }

  /**
   * Writes a value that no flag has marked as present.
   *
   * @throws ClassCastException for a value of the wrong class, which {@link ClassCheck} explains
   * @throws BadValueException for any other value that does not fit
   */
  default void write(Object value, ByteSink out) {
    if (value == null) {
      writeNull(out);
    } else {
      writePresent(value, out);
    }
  }

  /** Like {@link #write}, for a value that is not null. */
  void writePresent(Object value, ByteSink out);

  /** Writes a null, if this type has bytes of its own for one. */
  default void writeNull(ByteSink out) {
    throw BadValueException.mistyped(
        "the value is null, and Flink cannot write a null here; put it in a Row or an object"
            + " array");
  }

  /** The same value, but if it is a name-based Row, with its fields in their positions. */
  default Object positional(Object value) {
    return value;
  }

  /** Reads a value from bytes that Rust wrote. */
  Object read(ByteSource in);
}
