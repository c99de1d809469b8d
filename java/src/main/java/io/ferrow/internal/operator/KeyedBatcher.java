package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.runtime.Driver;
import io.ferrow.internal.state.Keys;
import io.ferrow.internal.state.Namespace;
import io.ferrow.internal.state.StateCache;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.util.ExceptionUtils;

/** Adds to a batch what a keyed function needs besides that: keys and timers. */
final class KeyedBatcher extends Batcher {
  private final Plan plan;
  private final Keys keys;
  private final StateCache cache;
  private final boolean isSorted;

  private final InternalTimerService<?> timers;
  private final InternalTimeServiceManager<?> time;

  /** Flink's watermark may have gone further than the records that Rust has returned. */
  private long mostWatermark = Long.MAX_VALUE;

  /** In BATCH mode, the key that has not ended, if any. */
  private Object sortedKey;

  KeyedBatcher(
      Plan plan,
      Driver driver,
      Keys keys,
      StateCache cache,
      InternalTimerService<?> timers,
      InternalTimeServiceManager<?> time) {
    super(plan, driver, cache.start, timers::currentProcessingTime);
    this.timers = timers;
    this.time = time;
    this.plan = plan;
    this.keys = keys;
    this.cache = cache;
    isSorted = cache.start.isSorted;
  }

  @Override
  long watermark() {
    return Math.min(timers.currentWatermark(), mostWatermark);
  }

  @Override
  public void advanceTo(long watermark) {
    mostWatermark = Long.MAX_VALUE;
    try {
      time.advanceWatermark(new Watermark(watermark));
    } catch (TimersReturned e) {
      // The watermark will be returned too, and fires them when it is sent again.
    } catch (Exception e) {
      ExceptionUtils.rethrow(e);
    }
    if (watermark == Long.MAX_VALUE) {
      endKey();
    }
  }

  @Override
  public void rewindTo(long watermark) {
    mostWatermark = watermark;
  }

  @Override
  public Object readKey(ByteSource in, int length) {
    return keys.read(in, length);
  }

  @Override
  public void select(Object key) {
    select(key, keys);
  }

  /** Readies the batch for events that bring their own keys, of which this is the first. */
  Batch enter(Object key) {
    if (isSorted && !key.equals(sortedKey)) {
      endKey();
      sortedKey = key;
    }
    return enter();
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

  void addTimer(InternalTimer<?, ?> timer, boolean isEventTime) {
    select(
        timer.getKey(),
        (key, out) -> {
          keys.accept(key, out);
          Namespace.write(timer.getNamespace(), out);
        });
    driver
        .filling()
        .addTimer(isEventTime, timer.getTimestamp(), Namespace.numberOf(timer.getNamespace()));
    driver.sendIfFull();
    if (isEventTime && !driver.returns.isEmpty()) {
      throw new TimersReturned();
    }
  }

  /** In BATCH mode, has Rust fire the last key's timers and forget its state. */
  private void endKey() {
    if (sortedKey != null) {
      select(sortedKey);
      driver.filling().addKeyEnd();
      sortedKey = null;
    }
  }

  @Override
  boolean hasUnsaved(boolean withState) {
    return cache.hasUnsaved(withState) || super.hasUnsaved(withState);
  }

  /** Ends Flink's loop over the timers that are due, to which Rust has just given some back. */
  private static final class TimersReturned extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
