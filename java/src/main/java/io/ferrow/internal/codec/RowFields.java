package io.ferrow.internal.codec;

import static io.ferrow.internal.codec.Unrolling.inOrder;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;

/** The {@linkplain Unrolling unrolled} loop over a Row's fields and their null bits. */
final class RowFields {
  private static final int KIND_BITS = 2;

  private static final MethodType WRITE =
      methodType(void.class, Row.class, int.class, ByteSink.class);
  private static final MethodType READ =
      methodType(void.class, Object[].class, int.class, ByteSource.class);
  private static final MethodType SKIP = methodType(void.class, int.class, ByteSource.class);
  private static final MethodHandle WRITE_FIELD =
      find(
          "writeField",
          WRITE.insertParameterTypes(0, Codec.class, int.class, int.class, String.class));
  private static final MethodHandle READ_FIELD =
      find("readField", READ.insertParameterTypes(0, Codec.class, int.class));
  private static final MethodHandle SKIP_FIELD =
      find("skipField", SKIP.insertParameterTypes(0, Codec.class, int.class));

  private final MethodHandle writer;
  private final MethodHandle reader;
  private final MethodHandle skipper;

  /** Takes each written field's codec and position in the Row, and the Row's names. */
  RowFields(Codec[] codecs, int[] positions, List<String> names) {
    List<MethodHandle> writers = new ArrayList<>();
    List<MethodHandle> readers = new ArrayList<>();
    List<MethodHandle> skippers = new ArrayList<>();
    for (int i = 0; i < codecs.length; i++) {
      writers.add(
          insertArguments(WRITE_FIELD, 0, codecs[i], i, positions[i], names.get(positions[i])));
      readers.add(insertArguments(READ_FIELD, 0, codecs[i], i));
      skippers.add(insertArguments(SKIP_FIELD, 0, codecs[i], i));
    }
    writer = inOrder(writers, WRITE);
    reader = inOrder(readers, READ);
    skipper = inOrder(skippers, SKIP);
  }

  static int maskLength(int arity) {
    return (arity + KIND_BITS + 7) / 8;
  }

  /** Writes the fields, and marks the null ones in the mask that starts at index {@code mask}. */
  void write(Row row, int mask, ByteSink out) {
    try {
      writer.invokeExact(row, mask, out);
    } catch (Throwable e) {
      ExceptionUtils.rethrow(e);
    }
  }

  /** Reads the fields that the mask at index {@code mask} does not mark as null. */
  void read(Object[] values, int mask, ByteSource in) {
    try {
      reader.invokeExact(values, mask, in);
    } catch (Throwable e) {
      ExceptionUtils.rethrow(e);
    }
  }

  /** Like {@link #read}, but only steps over them. */
  void skip(int mask, ByteSource in) {
    try {
      skipper.invokeExact(mask, in);
    } catch (Throwable e) {
      ExceptionUtils.rethrow(e);
    }
  }

  private static void writeField(
      Codec codec, int index, int position, String name, Row row, int mask, ByteSink out) {
    Object value = row.getField(position);
    if (value == null) {
      out.array()[mask + maskByte(index)] |= maskBit(index);
      return;
    }
    try {
      codec.writePresent(value, out);
    } catch (BadValueException e) {
      throw e.inField(name);
    }
  }

  private static void readField(Codec codec, int index, Object[] values, int mask, ByteSource in) {
    if (isPresent(index, mask, in)) {
      values[index] = codec.read(in);
    }
  }

  static void skipField(Codec codec, int index, int mask, ByteSource in) {
    if (isPresent(index, mask, in)) {
      codec.skip(in);
    }
  }

  static boolean isPresent(int index, int mask, ByteSource in) {
    return (in.array()[mask + maskByte(index)] & maskBit(index)) == 0;
  }

  private static int maskByte(int index) {
    return (index + KIND_BITS) >>> 3;
  }

  private static byte maskBit(int index) {
    return (byte) (0x80 >>> ((index + KIND_BITS) & 7));
  }

  private static MethodHandle find(String name, MethodType type) {
    return Unrolling.find(MethodHandles.lookup(), name, type);
  }
}
