package io.ferrow.internal.protocol;

import java.io.Serializable;

/** What Flink's {@code WindowOperator} is built with, besides its function. Times are in millis. */
public final class Windows implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The port of late records. */
  public static final int LATE_PORT = 1;

  /** What assigns a record or fires a window. */
  public enum Clock {
    EVENT_TIME,
    PROCESSING_TIME
  }

  public Clock domain;

  /** Null unless they tumble or slide. */
  public Long size;

  public Long slide;
  public Long offset;

  public boolean areSessions;

  /** Null if each record has its own. */
  public Long gap;

  /** Null if the trigger follows none. */
  public Clock trigger;

  /** Null unless the trigger is continuous. */
  public Long interval;

  /** Null unless the trigger counts. */
  public Long count;

  public boolean purges;

  /** Null unless an evictor keeps this many records. */
  public Long kept;

  public boolean evictsAfter;
  public long lateness;
  public boolean keepsLateRecords;

  public boolean isGlobal() {
    return size == null && !areSessions;
  }

  /** Takes whether the backend merges a session into the others, as RocksDB does. */
  void write(ByteSink out, boolean mergesTargetLast) {
    Fields.writeChoice(out, "domain", domain);
    Fields.writeLong(out, "size", size);
    Fields.writeLong(out, "slide", slide);
    Fields.writeLong(out, "offset", offset);
    Fields.writeFlag(out, "sessions", areSessions);
    Fields.writeLong(out, "gap", gap);
    if (trigger != null) {
      Fields.writeChoice(out, "trigger", trigger);
    }
    Fields.writeLong(out, "interval", interval);
    Fields.writeLong(out, "count", count);
    Fields.writeFlag(out, "purges", purges);
    Fields.writeLong(out, "kept", kept);
    Fields.writeFlag(out, "evicts_after", evictsAfter);
    Fields.writeLong(out, "lateness", lateness);
    Fields.writeFlag(out, "late_records", keepsLateRecords);
    Fields.writeFlag(out, "target_last", mergesTargetLast);
  }
}
