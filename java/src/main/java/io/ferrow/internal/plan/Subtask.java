package io.ferrow.internal.plan;

import io.ferrow.internal.protocol.Shuffle.Packing;
import io.ferrow.internal.protocol.TypeTree;
import java.util.Map;

/** What a plan learns only when one of its subtasks opens. */
public final class Subtask {
  /** By name, the saved type of each restored state that now has another. */
  public Map<String, TypeTree> changedStates = Map.of();

  /** Whether the backend merges a session into the others, and not those into it. */
  public boolean mergesTargetLast;

  /** It counts only if the plan ends in a shuffle. */
  public Packing packing = Packing.SINGLY;
}
