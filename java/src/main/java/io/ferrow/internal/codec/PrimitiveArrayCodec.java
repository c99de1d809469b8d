package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree.Tag;
import java.lang.reflect.Array;

/** The primitive array serializers' layout: a count, then the elements. Nothing is boxed. */
final class PrimitiveArrayCodec implements Codec {
  private final Tag element;
  private final int width;

  PrimitiveArrayCodec(Tag element) {
    this.element = element;
    width = ScalarCodec.valueOf(element.name()).width;
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    if (element == Tag.BYTE) {
      out.writeBytes((byte[]) value);
      return;
    }
    // The count comes last, so that the casts below are the first to meet a wrong class.
    int countAt = out.claim(Integer.BYTES);
    switch (element) {
      case BOOLEAN:
        for (boolean each : (boolean[]) value) {
          out.writeBoolean(each);
        }
        break;
      case SHORT:
        for (short each : (short[]) value) {
          out.writeShort(each);
        }
        break;
      case INTEGER:
        for (int each : (int[]) value) {
          out.writeInt(each);
        }
        break;
      case LONG:
        for (long each : (long[]) value) {
          out.writeLong(each);
        }
        break;
      case FLOAT:
        for (float each : (float[]) value) {
          out.writeFloat(each);
        }
        break;
      case DOUBLE:
        for (double each : (double[]) value) {
          out.writeDouble(each);
        }
        break;
      default:
        for (char each : (char[]) value) {
          out.writeChar(each);
        }
    }
    out.setInt(countAt, Array.getLength(value));
  }

  @Override
  public Object read(ByteSource in) {
    if (element == Tag.BYTE) {
      return in.readBytes();
    }
    int count = in.readInt();
    switch (element) {
      case BOOLEAN:
        boolean[] booleans = new boolean[count];
        for (int i = 0; i < count; i++) {
          booleans[i] = in.readBoolean();
        }
        return booleans;
      case SHORT:
        short[] shorts = new short[count];
        for (int i = 0; i < count; i++) {
          shorts[i] = in.readShort();
        }
        return shorts;
      case INTEGER:
        int[] ints = new int[count];
        for (int i = 0; i < count; i++) {
          ints[i] = in.readInt();
        }
        return ints;
      case LONG:
        long[] longs = new long[count];
        for (int i = 0; i < count; i++) {
          longs[i] = in.readLong();
        }
        return longs;
      case FLOAT:
        float[] floats = new float[count];
        for (int i = 0; i < count; i++) {
          floats[i] = in.readFloat();
        }
        return floats;
      case DOUBLE:
        double[] doubles = new double[count];
        for (int i = 0; i < count; i++) {
          doubles[i] = in.readDouble();
        }
        return doubles;
      default:
        char[] chars = new char[count];
        for (int i = 0; i < count; i++) {
          chars[i] = in.readChar();
        }
        return chars;
    }
  }

  @Override
  public void skip(ByteSource in) {
    in.skip(in.readCount(width) * width);
  }
}
