package io.ferrow.internal.protocol;

import java.util.LinkedHashMap;
import java.util.Map;

/** What Flink's planner needs to know about a SQL function. Types are in SQL. */
public final class SqlSignature {
  private static final int FOLDS = 1;
  private static final int RETRACTS = 2;
  private static final int MERGES = 4;
  private static final int DETERMINISTIC = 8;

  /** Whether its author says that the same arguments always give the same result. */
  public final boolean isDeterministic;

  /** Whether the planner may call it on constants, which says that it is deterministic too. */
  public final boolean folds;

  public final boolean retracts;
  public final boolean merges;

  /** Their names and types, in order. */
  public final Map<String, String> parameters = new LinkedHashMap<>();

  public final String result;

  /** Null unless it is an aggregate. */
  public final String accumulator;

  SqlSignature(ByteSource in) {
    int abilities = in.readByte();
    isDeterministic = (abilities & DETERMINISTIC) != 0;
    folds = (abilities & FOLDS) != 0;
    retracts = (abilities & RETRACTS) != 0;
    merges = (abilities & MERGES) != 0;
    for (int left = in.readInt(); left > 0; left--) {
      parameters.put(in.readText(), in.readText());
    }
    result = in.readText();
    accumulator = in.readBoolean() ? in.readText() : null;
  }
}
