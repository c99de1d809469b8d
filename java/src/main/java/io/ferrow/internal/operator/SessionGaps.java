package io.ferrow.internal.operator;

import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Asks an assigner of sessions with a dynamic gap for a record's. It has no getter for that. */
final class SessionGaps extends WindowAssigner.WindowAssignerContext {
  private final WindowAssigner<Object, TimeWindow> assigner;

  @SuppressWarnings("unchecked") // The job has built it for the stream's records.
  SessionGaps(WindowAssigner<?, ?> assigner) {
    this.assigner = (WindowAssigner<Object, TimeWindow>) assigner;
  }

  /** A session that starts at zero ends at its gap. */
  long of(Object record) {
    return assigner.assignWindows(record, 0, this).iterator().next().getEnd();
  }

  @Override
  public long getCurrentProcessingTime() {
    return 0;
  }
}
