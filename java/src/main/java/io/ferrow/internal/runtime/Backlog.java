package io.ferrow.internal.runtime;

import io.ferrow.internal.protocol.Shuffle.Release;

/** What a plan's shuffle may still hold from the batches that have been sent. */
final class Backlog {
  private final boolean hasShuffle;
  private boolean hasRecords;
  private boolean hasSums;

  Backlog(boolean hasShuffle) {
    this.hasShuffle = hasShuffle;
  }

  /** Takes note of a batch that may add to it. */
  void grow() {
    hasRecords = hasShuffle;
    hasSums = hasShuffle;
  }

  boolean hasRecords() {
    return hasRecords;
  }

  /** Takes note of a release, and says whether Rust must be told of it. */
  boolean release(Release release) {
    boolean isNeeded =
        release == Release.RECORDS ? hasRecords : release == Release.ALL ? hasSums : hasShuffle;
    hasRecords = false;
    hasSums &= release == Release.RECORDS;
    return isNeeded;
  }
}
