package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.lang.reflect.Array;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** {@code GenericArraySerializer}'s layout: a count, then each element after a presence flag. */
final class ObjectArrayCodec implements Codec {
  private final Class<?> elementClass;
  private final Codec element;
  private final boolean hasFlags;

  ObjectArrayCodec(TypeInformation<?> type, Tag tag, Codec element) {
    this.elementClass = FlinkTypes.partsOf(type).get(0).getTypeClass();
    this.element = element;
    // String[] has a serializer of its own, which writes no flags.
    this.hasFlags = tag != Tag.BASIC_ARRAY || element != ScalarCodec.STRING;
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    Object[] array = (Object[]) value;
    out.writeInt(array.length);
    for (int i = 0; i < array.length; i++) {
      if (hasFlags) {
        out.writeBoolean(array[i] != null);
      }
      try {
        if (!hasFlags || array[i] != null) {
          element.write(array[i], out);
        }
      } catch (BadValueException e) {
        throw e.atIndex(i);
      }
    }
  }

  @Override
  public Object read(ByteSource in) {
    Object[] array = (Object[]) Array.newInstance(elementClass, in.readInt());
    for (int i = 0; i < array.length; i++) {
      if (!hasFlags || in.readBoolean()) {
        array[i] = element.read(in);
      }
    }
    return array;
  }

  @Override
  public void skip(ByteSource in) {
    for (int left = in.readCount(1); left > 0; left--) {
      if (!hasFlags || in.readBoolean()) {
        element.skip(in);
      }
    }
  }
}
