package io.ferrow.internal.plan;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Calls;
import io.ferrow.internal.protocol.RecordLimit;
import io.ferrow.internal.registry.RegistryOptions;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.evictors.Evictor;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.util.OutputTag;

/** The options of a {@link io.ferrow.RustFunction}, which documents and checks them. */
public final class Settings implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  /** Small enough to stay in the CPU's cache, and large enough to make a call from Rust cheap. */
  private static final int MAX_CHUNK_BYTES = 64 * 1024;

  /** Each chunk from another process wakes a thread on both sides. */
  private static final int MAX_REMOTE_CHUNK_BYTES = 256 * 1024;

  public TreeMap<String, byte[]> parameters = new TreeMap<>();
  public TreeMap<String, List<TypeInformation<?>>> stateTypes = new TreeMap<>();
  public TreeMap<String, Long> ttlMillis = new TreeMap<>();

  /** By state, the text of a stored type whose field names are wrong. */
  public TreeMap<String, String> wrongTypes = new TreeMap<>();

  public boolean byPosition;
  public int batchBytes = 256 * 1024;
  public int maxRecordBytes = RecordLimit.DEFAULT_BYTES;
  public long flushDelayMillis = 10;
  public Host host = Host.JNI;
  public int batchesInFlight = 4;
  public Duration hangTimeout = Duration.ofMinutes(5);
  public RegistryOptions registry = RegistryOptions.NONE;

  /** The most memory for state in Rust, if Flink's managed memory has that much. */
  public long stateBytes = Long.MAX_VALUE;

  /** Null leaves it to Flink, or to a call on the result. */
  public String uid;

  /** Null lets batches grow and shrink with their time. */
  public Integer batchRows;

  /** Null unless the function is async. */
  public Calls calls;

  /** Null for the Rust type's default. */
  public TypeInformation<?> outputType;

  /** Null unless a failing record goes to a side output. */
  public OutputTag<?> failureTag;

  /** False if a failing record fails the job. With no tag, such a record is discarded. */
  public boolean survivesFailures;

  /** Each is null unless a window function has been given one. */
  public WindowAssigner<?, ?> assigner;

  public Trigger<?, ?> trigger;
  public Evictor<?, ?> evictor;
  public OutputTag<?> lateTag;
  public long latenessMillis;

  /** Each is null unless an interval join has been given one. */
  public Long lowerMillis;

  public Long upperMillis;
  public OutputTag<?> leftLateTag;
  public OutputTag<?> rightLateTag;
  public boolean excludesLower;
  public boolean excludesUpper;

  /** Null if a result has its record's timestamp. */
  public String timeField;

  /** Null unless the step makes the watermarks. */
  public Long outOfOrdernessMillis;

  /** Null if the step never marks its output as idle. */
  public Duration idleness;

  /** The options that have a default, and that the job has set, perhaps to that same value. */
  private TreeSet<String> chosen = new TreeSet<>();

  public Settings choosing(String option) {
    chosen.add(option);
    return this;
  }

  /** The size at which Rust sends on the results that it has so far. */
  public int chunkBytes() {
    return Math.min(batchBytes, host.isRemote ? MAX_REMOTE_CHUNK_BYTES : MAX_CHUNK_BYTES);
  }

  /** The options of the operator that runs these steps. Any step may set one for all. */
  static Settings ofOperator(List<Step> steps) {
    Settings all = new Settings();
    all.host = agreed(steps, "host", it -> it.host);
    all.uid = agreed(steps, "withUid", it -> it.uid);
    all.batchRows = agreed(steps, "withBatchRows", it -> it.batchRows);
    all.batchBytes = agreed(steps, "withBatchBytes", it -> it.batchBytes);
    all.maxRecordBytes = agreed(steps, "withMaxRecordBytes", it -> it.maxRecordBytes);
    all.flushDelayMillis = agreed(steps, "withFlushDelay", it -> it.flushDelayMillis);
    all.batchesInFlight = agreed(steps, "withBatchesInFlight", it -> it.batchesInFlight);
    all.hangTimeout = agreed(steps, "withHangTimeout", it -> it.hangTimeout);
    for (Step step : steps) {
      all.registry =
          all.registry
              .joinedWith(step.settings.registry)
              .orElseThrow(
                  () ->
                      new FerrowException(
                          "Rust function "
                              + step.function
                              + " has another schema registry, property or subject than a step"
                              + " before it in its operator. Give them the same, or apply them"
                              + " separately."));
    }
    return all;
  }

  private static <V> V agreed(List<Step> steps, String option, Function<Settings, V> get) {
    V agreed = get.apply(new Settings());
    String unset = String.valueOf(agreed);
    Step chooser = null;
    for (Step step : steps) {
      V value = get.apply(step.settings);
      if (unset.equals(String.valueOf(value)) && !step.settings.chosen.contains(option)) {
        continue;
      }
      if (chooser != null && !value.toString().equals(agreed.toString())) {
        throw new FerrowException(
            String.format(
                "Rust functions %s and %s run in one operator, but differ in their %s: %s and %s."
                    + " Set it on one of them, or apply them separately.",
                chooser.function, step.function, option, agreed, value));
      }
      agreed = value;
      chooser = step;
    }
    return agreed;
  }

  /** A copy that can be changed. */
  public Settings copy() {
    try {
      Settings copy = (Settings) clone();
      copy.parameters = new TreeMap<>(parameters);
      copy.stateTypes = new TreeMap<>(stateTypes);
      copy.ttlMillis = new TreeMap<>(ttlMillis);
      copy.wrongTypes = new TreeMap<>(wrongTypes);
      copy.chosen = new TreeSet<>(chosen);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException("Settings is Cloneable", e);
    }
  }
}
