package io.ferrow.internal.codec;

import static io.ferrow.internal.codec.Unrolling.inOrder;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.ExceptionUtils;

/** The {@linkplain Unrolling unrolled} loop over a POJO's fields, each after its null flag. */
final class PojoFields {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private static final MethodType GET = methodType(Object.class, Object.class);
  private static final MethodType SET = methodType(void.class, Object.class, Object.class);
  private static final MethodType WRITE = methodType(void.class, Object.class, ByteSink.class);
  private static final MethodType READ = methodType(void.class, Object.class, ByteSource.class);
  private static final MethodHandle WRITE_FIELD =
      Unrolling.find(LOOKUP, "writeField", WRITE.insertParameterTypes(0, Codec.class, Field.class));
  private static final MethodHandle READ_FIELD =
      Unrolling.find(
          LOOKUP,
          "readField",
          methodType(Object.class, Codec.class, Field.class, Class.class, ByteSource.class));

  private final MethodHandle writer;
  private final MethodHandle reader;

  /** Takes each written field's codec and member, which has been made accessible. */
  PojoFields(Codec[] codecs, Field[] members, boolean isRecord) {
    List<MethodHandle> writers = new ArrayList<>();
    List<MethodHandle> readers = new ArrayList<>();
    try {
      for (int i = 0; i < codecs.length; i++) {
        MethodHandle write = insertArguments(WRITE_FIELD, 0, codecs[i], members[i]);
        writers.add(filterArguments(write, 0, LOOKUP.unreflectGetter(members[i]).asType(GET)));
        MethodHandle set =
            isRecord
                ? insertArguments(MethodHandles.arrayElementSetter(Object[].class), 1, i)
                : LOOKUP.unreflectSetter(members[i]);
        Class<?> boxed = methodType(members[i].getType()).wrap().returnType();
        MethodHandle read = insertArguments(READ_FIELD, 0, codecs[i], members[i], boxed);
        readers.add(filterArguments(set.asType(SET), 1, read));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("The fields were made accessible", e);
    }
    writer = inOrder(writers, WRITE);
    reader = inOrder(readers, READ);
  }

  void write(Object pojo, ByteSink out) {
    try {
      writer.invokeExact(pojo, out);
    } catch (Throwable e) {
      ExceptionUtils.rethrow(e);
    }
  }

  /** Fills a POJO, or for a Java record an {@code Object[]}. */
  void read(Object target, ByteSource in) {
    try {
      reader.invokeExact(target, in);
    } catch (Throwable e) {
      ExceptionUtils.rethrow(e);
    }
  }

  private static void writeField(Codec codec, Field member, Object value, ByteSink out) {
    out.writeBoolean(value == null);
    if (value != null) {
      try {
        codec.writePresent(value, out);
      } catch (BadValueException e) {
        throw e.inField(member.getName());
      }
    }
  }

  private static Object readField(Codec codec, Field member, Class<?> boxed, ByteSource in) {
    Object value = in.readBoolean() ? null : codec.read(in);
    if (value == null) {
      checkMayBeNull(member);
    } else if (!boxed.isInstance(value)) {
      return widened(value, member);
    }
    return value;
  }

  /** Flink sets a field by reflection, which takes an {@code Integer} for a {@code long}. */
  private static Object widened(Object value, Field member) {
    Object holder = Array.newInstance(member.getType(), 1);
    try {
      Array.set(holder, 0, value);
    } catch (IllegalArgumentException e) {
      throw BadValueException.uncarriable(
              "a "
                  + member.getType().getTypeName()
                  + " cannot hold a "
                  + value.getClass().getTypeName())
          .inField(member.getName());
    }
    return Array.get(holder, 0);
  }

  static void checkMayBeNull(Field member) {
    if (member.getType().isPrimitive()) {
      throw BadValueException.uncarriable(
              "the value is null, but the field is a primitive "
                  + member.getType()
                  + "; box it, or give it a value")
          .inField(member.getName());
    }
  }
}
