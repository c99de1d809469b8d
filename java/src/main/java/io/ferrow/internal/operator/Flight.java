package io.ferrow.internal.operator;

import io.ferrow.internal.protocol.Batch;
import java.util.ArrayList;
import java.util.List;

/** A batch, and what Java keeps of it until its results have left. */
final class Flight<T> {
  final Batch batch;

  /** Copies of the batch's records, if a filter or a failure may have to emit them whole. */
  final List<T> originals = new ArrayList<>();

  long sentAtNanos;

  Flight(int mostRows) {
    batch = new Batch(mostRows);
  }
}
