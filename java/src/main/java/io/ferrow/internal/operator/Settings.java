package io.ferrow.internal.operator;

import java.io.Serializable;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

/** The options of a {@link io.ferrow.RustFunction}, which documents and checks them. */
public final class Settings implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  public TreeMap<String, byte[]> parameters = new TreeMap<>();
  public boolean byPosition;
  public int batchRows = 256;
  public int batchBytes = 256 * 1024;
  public long flushDelayMillis = 10;

  /** Null for the Rust type's default. */
  public TypeInformation<?> outputType;

  /** Null if a failing record fails the job. */
  public OutputTag<?> failureTag;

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
