package io.ferrow.internal.operator;

import io.ferrow.internal.runtime.Driver;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/** Sends a batch that is not full, and fetches results, when no further record does. */
final class FlushTimers {
  /** How long the results of another process may wait when no further batch fetches them. */
  private static final long COLLECT_MILLIS = 10;

  private final Driver driver;
  private final ProcessingTimeService time;
  private final long delayMillis;
  private boolean willSend;
  private boolean willSendNow;
  private boolean willCollect;

  FlushTimers(Driver driver, ProcessingTimeService time, long delayMillis) {
    this.driver = driver;
    this.time = time;
    this.delayMillis = delayMillis;
  }

  /** One timer serves every batch that starts before it fires, so no record waits longer. */
  void set() {
    if (delayMillis == 0) {
      driver.flush();
    }
    if (!willSend && driver.hasUnsent()) {
      willSend = true;
      after(
          delayMillis,
          () -> {
            willSend = false;
            driver.send();
            collect();
          });
    }
    if (!willCollect && driver.hasBatchesInFlight()) {
      willCollect = true;
      after(
          COLLECT_MILLIS,
          () -> {
            willCollect = false;
            collect();
          });
    }
  }

  /** A busy stream keeps its batches in flight. A quiet one has nothing to do but wait for them. */
  private void collect() {
    if (driver.nanosSinceFullBatch() < TimeUnit.MILLISECONDS.toNanos(COLLECT_MILLIS)) {
      driver.emitReady();
      set();
    } else {
      driver.emitAll();
    }
  }

  /** Sends the batch once the timers that Flink is firing have all joined it. */
  void sendSoon() {
    if (!willSendNow) {
      willSendNow = true;
      after(
          0,
          () -> {
            willSendNow = false;
            driver.send();
          });
    }
  }

  private void after(long millis, Runnable action) {
    time.registerTimer(time.getCurrentProcessingTime() + millis, firedAt -> action.run());
  }
}
