package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;

/** Flink's strings: a varint of the length plus one, then each UTF-16 unit as a varint. */
final class Strings {
  static final byte NULL = 0;

  private static final int MORE = 0x80;

  private Strings() {}

  static void write(String text, ByteSink out) {
    int length = text.length();
    writeVarint(length + 1, out);
    int start = out.claim(length);
    if (!Ascii.copy(text, out.array(), start)) {
      out.truncate(start);
      writeUnits(text, out);
    }
  }

  private static void writeUnits(String text, ByteSink out) {
    long bytes = 0;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      bytes += unit < MORE ? 1 : unit < MORE << 7 ? 2 : 3;
    }
    // Claimed at once, so that a long text does not make the sink grow step by step.
    int at = out.claim((int) Math.min(bytes, Integer.MAX_VALUE));
    byte[] target = out.array();
    for (int i = 0; i < text.length(); i++) {
      int rest = text.charAt(i);
      for (; rest >= MORE; rest >>>= 7) {
        target[at++] = (byte) (rest | MORE);
      }
      target[at++] = (byte) rest;
    }
  }

  private static void writeVarint(int value, ByteSink out) {
    int rest = value;
    for (; rest >= MORE; rest >>>= 7) {
      out.writeByte(rest | MORE);
    }
    out.writeByte(rest);
  }

  @SuppressWarnings("deprecation") // No other constructor copies Latin-1 with no charset lookup.
  static String read(ByteSource in) {
    int length = readVarint(in) - 1;
    if (length < 0) {
      return null;
    }
    return Ascii.isAscii(in.array(), in.position(), length)
        ? new String(in.array(), 0, in.skip(length), length)
        : readUnits(in, length);
  }

  static void skip(ByteSource in) {
    int start = in.position();
    int length = readVarint(in) - 1;
    if (length < 0 && in.array()[start] == NULL) {
      return;
    }
    // Each unit takes a byte, and each byte that does not end its unit calls for another.
    do {
      length = Ascii.countOthers(in.array(), in.skip(length), length);
    } while (length > 0);
  }

  private static String readUnits(ByteSource in, int length) {
    char[] units = new char[length];
    for (int i = 0; i < length; i++) {
      units[i] = (char) readVarint(in);
    }
    return new String(units);
  }

  private static int readVarint(ByteSource in) {
    int value = 0;
    int shift = 0;
    int next = in.readByte();
    for (; next < 0; next = in.readByte()) {
      value |= (next & (MORE - 1)) << shift;
      shift += 7;
    }
    return value | next << shift;
  }
}
