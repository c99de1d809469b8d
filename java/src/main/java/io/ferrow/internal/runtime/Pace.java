package io.ferrow.internal.runtime;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Settings;
import io.ferrow.internal.state.Declaration;
import java.util.concurrent.TimeUnit;

/**
 * How many rows make a batch, and how many batches may be on their way.
 *
 * <p>Nothing is known of a function at first, so batches start at one row. Another process is
 * cheapest to reach with large batches, and in those a keyed function needs fewer fetches. But a
 * barrier waits for all that is in flight. So batches grow only until the crossing is a small part
 * of their time, and shrink when the function or the operators after it are slow.
 */
final class Pace {
  private static final int USUAL_ROWS = 256;
  private static final int GROWN_ROWS = 4096;

  /** These and their keys' state fit the processor's cache. */
  private static final int CACHED_ROWS = 1024;

  /**
   * Four are in flight. Even if none may end early, at 50 ms a row they end before a checkpoint
   * expires.
   */
  private static final int REMOTE_ROWS = 2800;

  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
  private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long MOST_FIXED_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Beside this much work in Rust, a crossing is a few percent at most. */
  private static final long ENOUGH_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** One that runs, and one that is ready to. */
  private static final int IN_FLIGHT_WHEN_SLOW = 2;

  private final int fewestRows;
  private final int mostRows;
  private final int mostInFlight;
  private final long enoughNanos;
  private int rows;
  private boolean isSlow = true;

  /** The least that a batch has taken outside Rust, such as for round trips. No size avoids it. */
  private long fixedNanos = MOST_FIXED_NANOS;

  private Pace(int fewestRows, int mostRows, int mostInFlight, long enoughNanos) {
    this.fewestRows = fewestRows;
    this.mostRows = mostRows;
    this.mostInFlight = mostInFlight;
    this.enoughNanos = enoughNanos;
    rows = fewestRows;
  }

  static Pace of(Plan plan) {
    Settings settings = plan.settings;
    // A keyed batch needs what the one before it wrote.
    int inFlight = plan.isKeyed() ? 1 : settings.batchesInFlight;
    if (settings.batchRows != null) {
      return new Pace(settings.batchRows, settings.batchRows, inFlight, QUICK_NANOS);
    }
    // Such a function may cost much for each batch, and after a filter gets only a part of one.
    boolean takesBatches = plan.takesBatches();
    int most = USUAL_ROWS;
    if (plan.isKeyed()) {
      // A state with a TTL is fetched and written once for each batch.
      boolean hasTtl = plan.first().members.stream().anyMatch(Declaration::hasTtl);
      most = hasTtl || takesBatches || settings.host.isRemote ? GROWN_ROWS : CACHED_ROWS;
    } else if (settings.host.isRemote) {
      most = REMOTE_ROWS;
    } else if (takesBatches && plan.steps.size() > 1) {
      most = GROWN_ROWS;
    }
    return takesBatches
        ? new Pace(USUAL_ROWS, most, inFlight, QUICK_NANOS)
        : new Pace(1, most, inFlight, ENOUGH_NANOS);
  }

  /** Forgets that the function has been quick. */
  void restart() {
    rows = fewestRows;
    isSlow = true;
  }

  int rows() {
    return rows;
  }

  int mostRowsInFlight() {
    return mostRows * mostInFlight;
  }

  int inFlight() {
    return isSlow ? Math.min(mostInFlight, IN_FLIGHT_WHEN_SLOW) : mostInFlight;
  }

  /**
   * Takes note of a batch that took this long until its last result had left, and so long in Rust.
   */
  void finished(int batchRows, long nanos, long rustNanos) {
    fixedNanos = Math.min(fixedNanos, nanos - rustNanos);
    long forRows = nanos - fixedNanos;
    long enough = Math.min(QUICK_NANOS, Math.max(enoughNanos, fixedNanos));
    if (forRows > Math.max(SLOW_NANOS, 2 * fixedNanos)) {
      isSlow = true;
      rows = Math.max(fewestRows, rows / (int) Math.min(2 * forRows / SLOW_NANOS, GROWN_ROWS));
    } else if (rustNanos > 4 * enough) {
      rows = Math.max(fewestRows, rows / 2);
    } else if (forRows < Math.max(QUICK_NANOS, fixedNanos) && rustNanos < enough) {
      isSlow = false;
      rows = batchRows >= rows ? Math.min(mostRows, 2 * rows) : rows;
    }
  }
}
