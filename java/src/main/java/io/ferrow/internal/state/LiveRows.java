package io.ferrow.internal.state;

import org.apache.flink.types.Row;

/**
 * The Rows that a batch has fetched from the heap backend, so that it can change them in place.
 * That spares a second lookup, and much of the collector's work.
 *
 * <p>The backend hands out its own object, having copied it if a snapshot still needs it. No
 * snapshot starts during a batch.
 */
final class LiveRows {
  private final Keys keys;
  private Row[] bySlot = {};
  private long batch = -1;

  LiveRows(Keys keys) {
    this.keys = keys;
  }

  void fetched(int slot, Row row) {
    if (batch != keys.batch()) {
      batch = keys.batch();
      bySlot = new Row[keys.count()];
    }
    bySlot[slot] = row;
  }

  /** The Row that this batch has fetched for a key, if any. It is given only once. */
  Row take(int slot) {
    if (batch != keys.batch()) {
      return null;
    }
    Row row = bySlot[slot];
    bySlot[slot] = null;
    return row;
  }
}
