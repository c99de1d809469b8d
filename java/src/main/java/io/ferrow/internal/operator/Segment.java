package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Use;
import java.util.List;

/** The steps of a pipeline that are one operator. */
public final class Segment {
  /** The fields of the keyBy before it, or null if it reads the pipeline's input as that is. */
  public final List<String> key;

  public final List<Use> uses;

  public Segment(List<String> key, List<Use> uses) {
    this.key = key;
    this.uses = uses;
  }

  /** Whether it has windows over all records, and so one subtask. */
  boolean hasOneKey() {
    return key != null && key.isEmpty();
  }
}
