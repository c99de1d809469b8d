package io.ferrow.internal.protocol;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** A reusable cursor over big-endian values. */
public final class ByteSource {
  private byte[] array;
  private int position;
  private int limit;

  /** A cursor at the start of {@code bytes}. */
  public ByteSource(byte[] bytes) {
    array = bytes;
    limit = bytes.length;
  }

  /** Starts over on a copy of {@code bytes}. Strings are built fastest from the heap. */
  public void refill(ByteBuffer bytes) {
    restart(bytes.remaining());
    if (array.length < limit) {
      array = new byte[(int) Math.min(ByteSink.withSlack(limit), Integer.MAX_VALUE)];
    }
    bytes.get(array, 0, limit);
  }

  /** Starts over on the first bytes of its array. */
  public void restart(int length) {
    position = 0;
    limit = length;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return limit - position;
  }

  /** Steps over {@code count} bytes, and returns where they start. */
  public int skip(int count) {
    int start = position;
    if (count < 0 || count > limit - start) {
      throw new IndexOutOfBoundsException("A message from Rust is cut short at byte " + start);
    }
    position = start + count;
    return start;
  }

  /** Goes back to an earlier {@link #position}. */
  public void rewind(int earlier) {
    position = earlier;
  }

  /** Reads a count, and throws unless so many items of this size could follow. */
  public int readCount(int itemBytes) {
    int count = readInt();
    return Objects.checkIndex(count, remaining() / itemBytes + 1);
  }

  public boolean readBoolean() {
    return readByte() != 0;
  }

  public byte readByte() {
    return array[skip(Byte.BYTES)];
  }

  public short readShort() {
    return (short) ByteSink.SHORT.get(array, skip(Short.BYTES));
  }

  public int readInt() {
    return (int) ByteSink.INT.get(array, skip(Integer.BYTES));
  }

  public long readLong() {
    return (long) ByteSink.LONG.get(array, skip(Long.BYTES));
  }

  public char readChar() {
    return (char) readShort();
  }

  public float readFloat() {
    return Float.intBitsToFloat(readInt());
  }

  public double readDouble() {
    return Double.longBitsToDouble(readLong());
  }

  /** Reads a length, then that many bytes. */
  public byte[] readBytes() {
    return Arrays.copyOfRange(array, skip(readInt()), position);
  }

  /** Reads text as the protocol writes it, which is not as Flink does. */
  String readText() {
    return new String(readBytes(), StandardCharsets.UTF_8);
  }
}
