package io.ferrow.internal.operator;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

/** The options of a {@link io.ferrow.RustFunction}, which documents and checks them. */
public final class Settings implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  public static final int DEFAULT_RECORD_BYTES = 256 << 20;

  /** The most that one message holds. */
  private static final int MAX_RECORD_BYTES = 1 << 30;

  public TreeMap<String, byte[]> parameters = new TreeMap<>();
  public boolean byPosition;
  public int batchRows = 256;
  public int batchBytes = 256 * 1024;
  public int maxRecordBytes = DEFAULT_RECORD_BYTES;
  public long flushDelayMillis = 10;

  /** Null for the Rust type's default. */
  public TypeInformation<?> outputType;

  /** Null if a failing record fails the job. */
  public OutputTag<?> failureTag;

  /** Gives back a limit on the size of a record, if it is one that can be set. */
  public static int checkRecordBytes(int bytes) {
    checkArgument(
        bytes >= 1 && bytes <= MAX_RECORD_BYTES,
        "The limit for a record is 1 to %s bytes, not %s",
        MAX_RECORD_BYTES,
        bytes);
    return bytes;
  }

  /** A copy that can be changed. */
  public Settings copy() {
    try {
      Settings copy = (Settings) clone();
      copy.parameters = new TreeMap<>(parameters);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException("Settings is Cloneable", e);
    }
  }
}
