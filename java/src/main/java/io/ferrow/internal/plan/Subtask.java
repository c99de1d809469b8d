package io.ferrow.internal.plan;

import io.ferrow.internal.protocol.Shuffle.Packing;
import io.ferrow.internal.protocol.TypeTree;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** What a plan learns only when one of its subtasks opens. */
public final class Subtask {
  /** Null for a SQL function, which Flink does not tell. */
  public TaskInfo info;

  /** Where the functions' own metrics go. It is asked for only if there are any. */
  public Supplier<MetricGroup> ownMetrics = UnregisteredMetricsGroup::new;

  /** By name, the saved type of each restored state that now has another. */
  public Map<String, TypeTree> changedStates = Map.of();

  /** Whether the backend merges a session into the others, and not those into it. */
  public boolean mergesTargetLast;

  /** Whether Rust may return the rest of a batch that has turned slow. */
  public boolean mayReturn;

  /** It counts only if the plan ends in a shuffle. */
  public Packing packing = Packing.SINGLY;
}
