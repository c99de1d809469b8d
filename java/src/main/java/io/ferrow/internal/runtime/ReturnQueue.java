package io.ferrow.internal.runtime;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Returned;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The records and watermarks that Rust has returned, which wait to be sent again.
 *
 * <p>While any wait, Rust's intake is closed. New input then comes back too, and so joins the end.
 */
public final class ReturnQueue {
  /**
   * More than the batches in flight hold. Only an operator before this one in a chain adds to that.
   */
  private static final int MOST_WAITING = 1 << 15;

  private final Driver driver;
  private final Pace pace;
  private final boolean hasOriginals;
  private final long mostBytes;

  /** Java's own records may be far larger than their bytes, so those are limited by number. */
  private final int mostRows;

  /** Each is {@link Returned}, or a {@link Runnable} that emits a marker. */
  private Deque<Object> waiting = new ArrayDeque<>();

  private long bytes;
  private Runnable onWaiting = () -> {};

  /** Whether Rust has returned any since they were last sent. */
  private boolean hasGrown;

  Feeder feeder = Feeder.PLAIN;

  ReturnQueue(Plan plan, Driver driver, Pace pace) {
    this.driver = driver;
    this.pace = pace;
    hasOriginals = plan.needsOriginals();
    mostBytes = 2L * plan.settings.batchesInFlight * plan.settings.batchBytes;
    mostRows = hasOriginals ? 2 * pace.mostRowsInFlight() : Integer.MAX_VALUE;
  }

  /** Takes what hears of each one that starts to wait. It must not send a batch. */
  public void onWaiting(Runnable listener) {
    onWaiting = listener;
  }

  public boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Whether more wait than should be kept in memory. */
  public boolean isOverfull() {
    return waiting.size() > MOST_WAITING
        || bytes > mostBytes
        || driver.metrics.rowsWaiting.get() > mostRows;
  }

  /** The records and sums. A restored job has no watermark yet, so it needs none of those. */
  public List<Returned> records() {
    return waiting.stream()
        .filter(Returned.class::isInstance)
        .map(Returned.class::cast)
        .filter(it -> !it.isWatermark())
        .collect(Collectors.toList());
  }

  /** Takes the records of a snapshot, before any input. */
  public void restore(List<Returned> records) {
    records.forEach(this::add);
    driver.setIntake(false);
  }

  /** Takes what is to run after all that waits now. No batch is on its way. */
  void addMarker(Runnable emit) {
    waiting.add(emit);
  }

  void receive(ByteSource in, int keyLength, List<Object> originals) {
    Object key = keyLength == 0 ? null : feeder.readKey(in, keyLength);
    Returned returned = new Returned(key, in.readBytes());
    if (returned.isClock()) {
      feeder.rewindTo(returned.time());
      return;
    }
    if (hasOriginals && !returned.isWatermark()) {
      returned.original = originals.get(returned.origin());
    }
    add(returned);
  }

  private void add(Returned returned) {
    waiting.add(returned);
    count(returned, 1);
    hasGrown = true;
    onWaiting.run();
  }

  private void count(Returned returned, int change) {
    bytes += (long) change * returned.events.length;
    driver.metrics.rowsWaiting.addAndGet(returned.isWatermark() ? 0 : change);
  }

  /**
   * Sends the oldest again for about this long, but at least one if any waits, and emits their
   * results.
   */
  public void resend(long nanos) {
    long start = System.nanoTime();
    while (!isEmpty()) {
      // What is on its way must be back before the intake opens.
      driver.sendAndWait();
      if (hasGrown) {
        pace.restart();
      }
      hasGrown = false;
      driver.setIntake(true);
      // Until Rust returns one again, they go as if none waited.
      Deque<Object> rest = waiting;
      waiting = new ArrayDeque<>();
      do {
        feed(rest.remove());
      } while (isEmpty() && !rest.isEmpty() && System.nanoTime() - start < nanos);
      driver.sendAndWait();
      waiting.descendingIterator().forEachRemaining(rest::addFirst);
      waiting = rest;
      if (!isEmpty()) {
        driver.setIntake(false);
      }
      if (System.nanoTime() - start >= nanos) {
        return;
      }
    }
  }

  private void feed(Object next) {
    if (next instanceof Runnable) {
      ((Runnable) next).run();
      return;
    }
    Returned returned = (Returned) next;
    count(returned, -1);
    if (returned.isWatermark()) {
      driver.addWatermark(returned.time());
    } else {
      feeder.select(returned.key);
      driver.addAgain(returned, hasOriginals);
    }
  }
}
