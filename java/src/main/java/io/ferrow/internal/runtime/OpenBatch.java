package io.ferrow.internal.runtime;

import io.ferrow.internal.protocol.Batch;
import java.util.ArrayList;
import java.util.List;

/** A batch, and what Java keeps of it until its results have left. */
final class OpenBatch {
  final Batch batch = new Batch();

  /** Copies of the batch's records, if a filter or a failure may have to emit them whole. */
  final List<Object> originals = new ArrayList<>();

  /** How many of its rows have been sent before, and returned. */
  int repeatedRows;

  /** False for a SQL call, which would spend much of its time on the clock. */
  boolean isTimed;

  long sentAtNanos;
}
