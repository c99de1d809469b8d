package io.ferrow.internal.protocol;

import static org.apache.flink.util.Preconditions.checkArgument;

/** The limit on the size of one record. */
public final class RecordLimit {
  public static final int DEFAULT_BYTES = 256 << 20;

  /** The most that one message holds. */
  public static final int MAX_BYTES = 1 << 30;

  private RecordLimit() {}

  /** Gives back a limit on the size of a record, if it is one that can be set. */
  public static int check(int bytes) {
    checkArgument(
        bytes >= 1 && bytes <= MAX_BYTES,
        "The limit for a record is 1 to %s bytes, not %s",
        MAX_BYTES,
        bytes);
    return bytes;
  }
}
