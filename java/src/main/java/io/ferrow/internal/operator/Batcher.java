package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.Start;
import io.ferrow.internal.runtime.Driver;
import io.ferrow.internal.runtime.Feeder;
import java.util.function.LongSupplier;

/**
 * Adds to a batch what a function with a context needs besides records: the clocks and requests.
 */
abstract class Batcher implements Feeder {
  final Driver driver;
  private final Start start;
  private final LongSupplier processingTime;
  private final boolean hasLists;

  /** What the batch has told Rust so far. */
  private long toldWatermark;

  Batcher(Plan plan, Driver driver, Start start, LongSupplier processingTime) {
    this.driver = driver;
    this.start = start;
    this.processingTime = processingTime;
    hasLists = plan.first().members.stream().anyMatch(it -> it.role.isOperatorList());
  }

  /** The watermark that the function is to see. */
  abstract long watermark();

  /** The batch, with the event that must come first. */
  final Batch started() {
    if (driver.isEmpty()) {
      driver.filling().start(processingTime, start);
      toldWatermark = Long.MIN_VALUE;
    }
    return driver.filling();
  }

  /** Readies the batch for a call of the function. */
  final Batch enter() {
    Batch batch = started();
    if (toldWatermark != watermark()) {
      toldWatermark = watermark();
      batch.addClock(toldWatermark);
    }
    return batch;
  }

  /** Whether Flink may lack a change to a timer or an operator's list, or to any state. */
  boolean hasUnsaved(boolean withState) {
    return hasLists;
  }

  /** Flushes the driver, and gives Flink every timer, and perhaps all state. */
  final void writeBack(boolean withState) {
    if (!driver.isEmpty() || hasUnsaved(withState)) {
      started().addWriteBack(withState);
    }
    driver.flush();
  }
}
