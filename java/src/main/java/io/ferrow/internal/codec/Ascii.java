package io.ferrow.internal.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds ASCII text, which Flink's layout holds as it is, eight bytes at a time. */
final class Ascii {
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Null unless {@code java.lang} is open, as Flink's launch scripts have it. */
  private static final VarHandle STRING_VALUE = findStringValue();

  private Ascii() {}

  private static VarHandle findStringValue() {
    try {
      return MethodHandles.privateLookupIn(String.class, MethodHandles.lookup())
          .findVarHandle(String.class, "value", byte[].class);
    } catch (ReflectiveOperationException closed) {
      return null;
    }
  }

  /** Copies {@code text} if it is ASCII. Otherwise it returns false, and may have written junk. */
  static boolean copy(String text, byte[] target, int start) {
    int length = text.length();
    if (STRING_VALUE == null || length < Long.BYTES) {
      return copyByChar(text, target, start);
    }
    // A string holds either a Latin-1 byte or two UTF-16 bytes for each char.
    byte[] value = (byte[]) STRING_VALUE.get(text);
    if (value.length != length) {
      return false;
    }
    int last = length - Long.BYTES;
    long allBytes = copyWord(value, last, target, start);
    for (int at = 0; at < last; at = next(at, last)) {
      allBytes |=
          copyWord(value, at, target, start)
              | copyWord(value, Math.min(at + Long.BYTES, last), target, start);
    }
    return (allBytes & HIGH_BITS) == 0;
  }

  private static boolean copyByChar(String text, byte[] target, int start) {
    int allUnits = 0;
    for (int i = 0; i < text.length(); i++) {
      allUnits |= text.charAt(i);
      target[start + i] = (byte) text.charAt(i);
    }
    return allUnits < 0x80;
  }

  private static long copyWord(byte[] value, int at, byte[] target, int start) {
    long word = (long) WORD.get(value, at);
    WORD.set(target, start + at, word);
    return word;
  }

  /** Two words on, but never past the last word. */
  private static int next(int at, int last) {
    return Math.min(at + 2 * Long.BYTES, last);
  }

  static boolean isAscii(byte[] bytes, int start, int length) {
    long allBytes = 0;
    if (length < Long.BYTES) {
      for (int i = 0; i < length; i++) {
        allBytes |= bytes[start + i];
      }
    } else {
      int last = start + length - Long.BYTES;
      allBytes = (long) WORD.get(bytes, last);
      for (int at = start; at < last; at = next(at, last)) {
        allBytes |=
            (long) WORD.get(bytes, at) | (long) WORD.get(bytes, Math.min(at + Long.BYTES, last));
      }
    }
    return (allBytes & HIGH_BITS) == 0;
  }

  /** The number of bytes that are not ASCII. */
  static int countOthers(byte[] bytes, int start, int length) {
    if (isAscii(bytes, start, length)) {
      return 0;
    }
    int count = 0;
    int at = start;
    for (; at <= start + length - Long.BYTES; at += Long.BYTES) {
      count += Long.bitCount((long) WORD.get(bytes, at) & HIGH_BITS);
    }
    for (; at < start + length; at++) {
      count += bytes[at] >>> 31;
    }
    return count;
  }
}
