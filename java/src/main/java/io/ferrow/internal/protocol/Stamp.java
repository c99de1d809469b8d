package io.ferrow.internal.protocol;

/** What a result takes over from the record that led to it. One is reused for every event. */
public final class Stamp {
  /** The origin of what a timer has led to. */
  public static final int NO_ORIGIN = -1;

  /** The position of that record in its batch. */
  public int origin;

  public boolean hasTimestamp;
  public long timestamp;

  Stamp read(ByteSource in) {
    origin = in.readInt();
    hasTimestamp = in.readBoolean();
    if (hasTimestamp) {
      timestamp = in.readLong();
    }
    return this;
  }
}
