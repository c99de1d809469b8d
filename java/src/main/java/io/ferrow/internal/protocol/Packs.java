package io.ferrow.internal.protocol;

import io.ferrow.FerrowException;

/** Reads a pack: its version, how many rows it has, its first key, and its events. */
public final class Packs {
  private static final byte VERSION = 1;
  private static final int ROWS_AT = 1;
  private static final int KEY_LENGTH_AT = ROWS_AT + Integer.BYTES;
  private static final int KEY_AT = KEY_LENGTH_AT + Integer.BYTES;

  private Packs() {}

  /** The number of its records and sums. */
  public static int rows(byte[] pack) {
    return (int) ByteSink.INT.get(checked(pack), ROWS_AT);
  }

  /** The bytes from its first key on. All of its keys go where that one does. */
  public static ByteSource firstKey(byte[] pack) {
    ByteSource in = new ByteSource(checked(pack));
    in.skip(KEY_AT);
    return in;
  }

  static int eventsAt(byte[] pack) {
    return KEY_AT + (int) ByteSink.INT.get(pack, KEY_LENGTH_AT);
  }

  private static byte[] checked(byte[] pack) {
    if (pack.length < KEY_AT || pack[0] != VERSION) {
      throw new FerrowException(
          "The checkpoint holds records in flight that this release of Ferrow did not pack; restore"
              + " it with the job that wrote it, and take a savepoint");
    }
    return pack;
  }
}
