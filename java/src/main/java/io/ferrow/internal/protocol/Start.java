package io.ferrow.internal.protocol;

/** The surroundings and the limits of a keyed function's next batch. */
public final class Start {
  /** Whether the job is in BATCH mode. */
  public boolean isSorted;

  public boolean isRemote;

  /** How many bytes at the end of each key are Java's own. */
  public int keySuffix;

  /** The memory that keys, state and timers may take in Rust. */
  public long mostBytes;

  /** Whether no key may stay there when the batch ends. */
  public boolean mustForget;

  /** How many timers and small values, elements or entries may then be missing in Flink. */
  public int mostUnsaved;

  /** Flink has no timer after these times. */
  public long latestEventTimer = Long.MIN_VALUE;

  public long latestProcessingTimer = Long.MIN_VALUE;

  void write(ByteSink out) {
    out.writeBoolean(isSorted);
    out.writeBoolean(isRemote);
    out.writeByte(keySuffix);
    out.writeLong(mostBytes);
    out.writeBoolean(mustForget);
    out.writeInt(mostUnsaved);
    out.writeLong(latestEventTimer);
    out.writeLong(latestProcessingTimer);
  }
}
