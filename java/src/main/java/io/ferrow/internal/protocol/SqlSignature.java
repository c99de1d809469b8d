package io.ferrow.internal.protocol;

import java.util.LinkedHashMap;
import java.util.Map;

/** What Flink's planner needs to know about a SQL function. Types are in SQL. */
public final class SqlSignature {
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
    Fields fields = new Fields(in);
    isDeterministic = fields.has("deterministic");
    folds = fields.has("folds");
    retracts = fields.has("retracts");
    merges = fields.has("merges");
    fields
        .all("parameter", Fields::new)
        .forEach(it -> parameters.put(it.text("name"), it.text("type")));
    result = fields.text("result");
    accumulator = fields.has("accumulator") ? fields.text("accumulator") : null;
  }
}
