package io.ferrow.internal.state;

import org.apache.flink.metrics.Counter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the times that a function waits for state, and says so once if it need not. */
public final class Fetches {
  private static final Logger LOG = LoggerFactory.getLogger(Fetches.class);
  private static final int MANY = 10_000;

  private final Counter all;
  private final String function;
  private final boolean isRemote;
  private long forEntries;

  /** Takes whether the function runs in another process. */
  public Fetches(Counter all, String function, boolean isRemote) {
    this.all = all;
    this.function = function;
    this.isRemote = isRemote;
  }

  void count(String state, boolean isForEntry) {
    all.inc();
    if (isForEntry && isRemote && ++forEntries == MANY) {
      LOG.warn(
          "Rust function {} has made {} round trips for entries of maps such as \"{}\". If that is"
              + " slow, name the entries in #[ferrow::process(prefetch = ...)].",
          function,
          MANY,
          state);
    }
  }
}
