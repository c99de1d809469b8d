package io.ferrow.internal.protocol;

/** What a batch has done with the state that stays in Rust, and what is there now. */
public final class CacheReport {
  public final long reads;
  public final long misses;
  public final long evictions;
  public final long bytes;
  public final boolean hasUnsavedState;
  public final boolean hasUnsavedTimers;

  /** Whether Rust knows no key any more. */
  public final boolean isEmpty;

  CacheReport(ByteSource in) {
    reads = in.readLong();
    misses = in.readLong();
    evictions = in.readLong();
    bytes = in.readLong();
    hasUnsavedState = in.readBoolean();
    hasUnsavedTimers = in.readBoolean();
    isEmpty = in.readBoolean();
  }
}
