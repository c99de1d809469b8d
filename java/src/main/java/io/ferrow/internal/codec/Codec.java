package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;

/** Writes and reads the values of one type, in the bytes that Flink's serializer would use. */
public interface Codec {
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

  /** Reads a value from bytes that Rust wrote, or that {@link #skip} has passed. */
  Object read(ByteSource in);

  /** Like {@link #read(ByteSource)}, for a value that is known to take this many bytes. */
  default Object read(ByteSource in, int length) {
    return read(in);
  }

  /** Steps over a value in bytes from anywhere, and throws if Flink could not read it. */
  default void skip(ByteSource in) {
    read(in);
  }
}
