package io.ferrow.internal.runtime;

import io.ferrow.internal.plan.Settings;
import java.util.concurrent.TimeUnit;

/**
 * How many rows make a batch, and how many batches may be on their way.
 *
 * <p>Nothing is known of a function at first, so batches start at one row. Another process is
 * cheapest to reach with large batches, and in those a keyed function meets a key more often for
 * each fetch. But a barrier waits for all that is in flight. So batches grow while they come back
 * quickly, and shrink when the function or the operators after it are slow.
 */
final class Pace {
  private static final int USUAL_ROWS = 256;
  private static final int GROWN_ROWS = 4096;

  /** With more keys, their objects leave the CPU's cache before they are written back. */
  private static final int HEAP_STATE_ROWS = 512;

  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
  private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** One that runs, and one that is ready to. */
  private static final int IN_FLIGHT_WHEN_SLOW = 2;

  private final int fewestRows;
  private final int mostRows;
  private final int mostInFlight;
  private int rows;
  private boolean isSlow = true;

  /**
   * Takes whether a step gets whole batches, one is keyed, and its state is objects on the heap.
   */
  Pace(Settings settings, boolean takesBatches, boolean isKeyed, boolean hasHeapState) {
    boolean isChosen = settings.batchRows != null;
    // A function that takes whole batches may have a high cost for each, which small ones would
    // repeat.
    fewestRows = isChosen ? settings.batchRows : takesBatches ? USUAL_ROWS : 1;
    int inProcess = hasHeapState ? HEAP_STATE_ROWS : isKeyed ? GROWN_ROWS : USUAL_ROWS;
    mostRows = isChosen ? fewestRows : settings.host.isRemote ? GROWN_ROWS : inProcess;
    // A keyed batch needs what the one before it wrote.
    mostInFlight = isKeyed ? 1 : settings.batchesInFlight;
    rows = fewestRows;
  }

  int rows() {
    return rows;
  }

  int inFlight() {
    return isSlow ? Math.min(mostInFlight, IN_FLIGHT_WHEN_SLOW) : mostInFlight;
  }

  /** Takes note of a batch whose last result left this long after it was sent. */
  void finished(int batchRows, long nanos) {
    if (nanos > SLOW_NANOS) {
      isSlow = true;
      rows = Math.max(fewestRows, rows / (int) Math.min(2 * nanos / SLOW_NANOS, GROWN_ROWS));
    } else if (nanos < QUICK_NANOS) {
      isSlow = false;
      rows = batchRows >= rows ? Math.min(mostRows, 2 * rows) : rows;
    }
  }
}
