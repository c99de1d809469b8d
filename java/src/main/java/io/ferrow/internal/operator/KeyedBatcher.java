package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.runtime.Driver;
import io.ferrow.internal.state.Keys;
import io.ferrow.internal.state.Namespace;
import io.ferrow.internal.state.StateCache;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;

/** Adds to a batch what a keyed function needs besides records: keys, timers and the clocks. */
final class KeyedBatcher {
  private final Plan plan;
  private final Driver driver;
  private final Keys keys;
  private final StateCache cache;
  private final InternalTimerService<?> timers;
  private final boolean isSorted;

  /** What the batch has told Rust so far. */
  private long watermark;

  /** In BATCH mode, the key that has not ended, if any. */
  private Object unfinished;

  KeyedBatcher(
      Plan plan, Driver driver, Keys keys, StateCache cache, InternalTimerService<?> timers) {
    this.plan = plan;
    this.driver = driver;
    this.keys = keys;
    this.cache = cache;
    this.timers = timers;
    isSorted = cache.start.isSorted;
  }

  /** Makes this the key of the record that is added next. */
  void select(Object key) {
    select(key, keys);
  }

  /** Readies the batch for events that bring their own keys, of which this is the first. */
  Batch enter(Object key) {
    if (isSorted && !key.equals(unfinished)) {
      endKey();
      unfinished = key;
    }
    Batch batch = started();
    if (watermark != timers.currentWatermark()) {
      watermark = timers.currentWatermark();
      batch.addClock(watermark);
    }
    return batch;
  }

  private void select(Object key, BiConsumer<Object, ByteSink> writer) {
    Batch batch = enter(key);
    try {
      batch.addKey(key, writer);
    } catch (RuntimeException e) {
      throw driver.broken(
          new FerrowException(plan.first().report("cannot take a key: " + e.getMessage()), e));
    }
  }

  Batch started() {
    if (driver.isEmpty()) {
      driver.filling().start(timers::currentProcessingTime, cache.start);
      watermark = Long.MIN_VALUE;
    }
    return driver.filling();
  }

  void addTimer(InternalTimer<?, ?> timer, boolean isEventTime) {
    select(
        timer.getKey(),
        (key, out) -> {
          keys.accept(key, out);
          Namespace.write(timer.getNamespace(), out);
        });
    driver.filling().addTimer(isEventTime, timer.getTimestamp());
    driver.sendIfFull();
  }

  /** In BATCH mode, has Rust fire the last key's timers and forget its state. */
  void endKey() {
    if (unfinished != null) {
      select(unfinished);
      driver.filling().addKeyEnd();
      unfinished = null;
    }
  }

  /** Leaves nothing in the driver, and gives Flink every timer, and perhaps all state. */
  void writeBack(boolean withState) {
    if (!driver.isEmpty() || cache.hasUnsaved(withState)) {
      started().addWriteBack(withState);
    }
    driver.flush();
  }
}
