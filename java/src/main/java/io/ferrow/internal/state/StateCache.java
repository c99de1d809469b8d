package io.ferrow.internal.state;

import io.ferrow.internal.protocol.CacheReport;
import io.ferrow.internal.protocol.CacheWatcher;
import io.ferrow.internal.protocol.Start;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** Sets the limits of the state that stays in Rust, and keeps its metrics. */
public final class StateCache implements CacheWatcher {
  /** What is unsaved must be written in this time, since a checkpoint waits for it. */
  private static final long WRITE_BACK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Until write-backs have been timed, they are taken to be as slow as RocksDB's can be. */
  private static final long ASSUMED_UNITS = 1000;

  private static final long ASSUMED_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** Write-backs count half as much each time that they have taken this long together. */
  private static final long HALF_LIFE_NANOS = TimeUnit.SECONDS.toNanos(1);

  public final Start start = new Start();
  public final Counter fetches;

  private final Keys keys;
  private final Counter hits;
  private final Counter misses;
  private final Counter evictions;
  private final Counter writeBacks;
  private final Counter writeBackNanos;
  private volatile long bytes;
  private boolean hasUnsavedState;
  private boolean hasUnsavedTimers;

  private long writingSince;
  private long timedUnits;
  private long timedNanos;

  /** Takes whether the function runs in another process. */
  public StateCache(Keys keys, StateMemory memory, boolean isRemote, MetricGroup group) {
    this.keys = keys;
    keys.describe(start);
    start.isRemote = isRemote;
    // Another process needs some of it for the buffers that state comes in.
    start.mostBytes = isRemote ? memory.bytes - memory.bytes / 8 : memory.bytes;
    learn(ASSUMED_UNITS, ASSUMED_NANOS);
    fetches = group.counter("stateFetches");
    hits = group.counter("stateHits");
    misses = group.counter("stateMisses");
    evictions = group.counter("stateEvictions");
    writeBacks = group.counter("stateWriteBacks");
    writeBackNanos = group.counter("stateWriteBackNanos");
    group.gauge("stateBytes", this::bytes);
    group.gauge("stateBudgetBytes", () -> memory.bytes);
  }

  /** The memory that Rust holds. */
  public long bytes() {
    return bytes;
  }

  /** Whether Flink lacks a change to a timer, or if {@code withState} to a state. */
  public boolean hasUnsaved(boolean withState) {
    return hasUnsavedTimers || withState && hasUnsavedState;
  }

  @Override
  public void fetching() {
    fetches.inc();
  }

  @Override
  public void writing() {
    writingSince = System.nanoTime();
  }

  @Override
  public void written(long units) {
    long nanos = System.nanoTime() - writingSince;
    writeBacks.inc();
    writeBackNanos.inc(nanos);
    learn(units, nanos);
  }

  private void learn(long units, long nanos) {
    if (timedNanos > HALF_LIFE_NANOS) {
      timedUnits /= 2;
      timedNanos /= 2;
    }
    timedUnits += units;
    timedNanos += nanos;
    start.mostUnsaved = (int) ((double) WRITE_BACK_NANOS * timedUnits / timedNanos);
  }

  @Override
  public void report(CacheReport report) {
    hits.inc(Math.max(0, report.reads - report.misses));
    misses.inc(report.misses);
    evictions.inc(report.evictions);
    bytes = report.bytes;
    hasUnsavedState = report.hasUnsavedState;
    hasUnsavedTimers = report.hasUnsavedTimers;
    if (report.isEmpty) {
      keys.clear();
    }
    start.mustForget = keys.isFull();
  }
}
