package io.ferrow.internal.operator;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.ferrow.internal.protocol.Calls;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

/** The options of a {@link io.ferrow.RustFunction}, which documents and checks them. */
public final class Settings implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  public static final int DEFAULT_RECORD_BYTES = 256 << 20;

  /** The most that one message holds. */
  private static final int MAX_RECORD_BYTES = 1 << 30;

  /** Small enough to stay in the CPU's cache, and large enough to make a call from Rust cheap. */
  private static final int MAX_CHUNK_BYTES = 64 * 1024;

  public TreeMap<String, byte[]> parameters = new TreeMap<>();
  public TreeMap<String, List<TypeInformation<?>>> stateTypes = new TreeMap<>();
  public TreeMap<String, Long> ttlMillis = new TreeMap<>();

  /** By state, the text of a stored type whose field names are wrong. */
  public TreeMap<String, String> wrongTypes = new TreeMap<>();

  public boolean byPosition;
  public int batchBytes = 256 * 1024;
  public int maxRecordBytes = DEFAULT_RECORD_BYTES;
  public long flushDelayMillis = 10;
  public Host host = Host.JNI;
  public int batchesInFlight = 4;
  public Duration hangTimeout = Duration.ofMinutes(5);

  /** Null leaves it to {@link Pace}. */
  public Integer batchRows;

  /** Null unless the function is async. */
  public Calls calls;

  /** Null for the Rust type's default. */
  public TypeInformation<?> outputType;

  /** Null unless a failing record goes to a side output. */
  public OutputTag<?> failureTag;

  /** False if a failing record fails the job. With no tag, such a record is discarded. */
  public boolean survivesFailures;

  /** Gives back a limit on the size of a record, if it is one that can be set. */
  public static int checkRecordBytes(int bytes) {
    checkArgument(
        bytes >= 1 && bytes <= MAX_RECORD_BYTES,
        "The limit for a record is 1 to %s bytes, not %s",
        MAX_RECORD_BYTES,
        bytes);
    return bytes;
  }

  /** The size at which Rust sends on the results that it has so far. */
  public int chunkBytes() {
    return Math.min(batchBytes, MAX_CHUNK_BYTES);
  }

  /** A copy that can be changed. */
  public Settings copy() {
    try {
      Settings copy = (Settings) clone();
      copy.parameters = new TreeMap<>(parameters);
      copy.stateTypes = new TreeMap<>(stateTypes);
      copy.ttlMillis = new TreeMap<>(ttlMillis);
      copy.wrongTypes = new TreeMap<>(wrongTypes);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException("Settings is Cloneable", e);
    }
  }
}
