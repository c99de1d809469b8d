package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.runtime.Driver;
import io.ferrow.internal.state.Keys;
import java.io.IOException;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.operators.InternalTimerService;

/** Adds to a batch what a keyed function needs besides records: keys, timers and the clocks. */
final class KeyedBatcher {
  private final Plan plan;
  private final Driver driver;
  private final Keys keys;
  private final BiConsumer<Object, ByteSink> keyWriter;
  private final InternalTimerService<?> timers;

  /** What the batch has told Rust so far. */
  private int slot;

  private long watermark;

  /** In BATCH mode, the key that has not ended, if any. */
  private Object unfinished;

  KeyedBatcher(
      Plan plan, Driver driver, Keys keys, Codec keyCodec, InternalTimerService<?> timers) {
    this.plan = plan;
    this.driver = driver;
    this.keys = keys;
    this.timers = timers;
    keyWriter = keyCodec::write;
  }

  /** Makes this the key of the record or timer that is added next. */
  void select(Object key) throws IOException {
    if (keys.isSorted() && !key.equals(unfinished)) {
      endKey();
      unfinished = key;
    }
    Batch batch = driver.filling();
    if (driver.isEmpty()) {
      batch.start(timers::currentProcessingTime, keys.isSorted(), plan.settings.host.isRemote);
      keys.clear();
      watermark = Long.MIN_VALUE;
    }
    if (watermark != timers.currentWatermark()) {
      watermark = timers.currentWatermark();
      batch.addClock(watermark);
    }
    int known = keys.count();
    int wanted = keys.slotOf(key);
    if (wanted == known) {
      addKey(key, batch);
    } else if (wanted != slot) {
      batch.addKnownKey(wanted);
    }
    slot = wanted;
  }

  private void addKey(Object key, Batch batch) {
    try {
      batch.addNewKey(key, keyWriter);
    } catch (RuntimeException e) {
      throw driver.broken(
          new FerrowException(plan.first().report("cannot take a key: " + e.getMessage()), e));
    }
  }

  void addTimer(Object key, boolean isEventTime, long time) throws IOException {
    select(key);
    driver.filling().addTimer(isEventTime, time);
    driver.sendIfFull();
  }

  /** In BATCH mode, has Rust fire the last key's timers and forget its state. */
  void endKey() throws IOException {
    if (unfinished != null) {
      select(unfinished);
      driver.filling().addKeyEnd();
      unfinished = null;
    }
  }
}
