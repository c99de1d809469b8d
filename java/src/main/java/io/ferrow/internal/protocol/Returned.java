package io.ferrow.internal.protocol;

/** A record, a sum or a watermark that Rust has returned, because its batch had turned slow. */
public final class Returned {
  private static final int GAP_BYTES = Byte.BYTES + Long.BYTES;

  /** A record's origin follows its tag and its port. */
  private static final int ORIGIN_AT = 2;

  /** As they were in the batch, without the key. */
  public final byte[] events;

  /** Null for a watermark, or if the function has no key. */
  public final Object key;

  /** Java's own record, if the plan may have to emit that. */
  public Object original;

  public Returned(Object key, byte[] events) {
    this.key = key;
    this.events = events;
  }

  public boolean isWatermark() {
    return events[0] == Events.WATERMARK;
  }

  /** Whether it only says at which watermark Rust has stopped. */
  public boolean isClock() {
    return events[0] == Events.CLOCK;
  }

  /** That of a watermark or a clock. */
  public long time() {
    return (long) ByteSink.LONG.get(events, Byte.BYTES);
  }

  /** A record's position in the batch that it came from. */
  public int origin() {
    return (int) ByteSink.INT.get(events, recordAt() + ORIGIN_AT);
  }

  /** Adds a record or a sum to a batch, in this position. */
  void write(int origin, ByteSink out) {
    int at = out.size() + recordAt();
    out.writeRaw(events, events.length);
    if (out.array()[at] == Events.RECORD) {
      out.setInt(at + ORIGIN_AT, origin);
    }
  }

  private int recordAt() {
    return events[0] == Events.GAP ? GAP_BYTES : 0;
  }
}
