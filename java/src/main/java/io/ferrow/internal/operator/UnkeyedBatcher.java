package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.Start;
import io.ferrow.internal.runtime.Driver;
import java.util.function.LongSupplier;

/** With no key there is no timer service, so this keeps the watermark. */
final class UnkeyedBatcher extends Batcher {
  private long watermark = Long.MIN_VALUE;

  UnkeyedBatcher(Plan plan, Driver driver, LongSupplier processingTime) {
    super(plan, driver, new Start(), processingTime);
  }

  @Override
  long watermark() {
    return watermark;
  }

  @Override
  public void select(Object none) {
    enter();
  }

  @Override
  public void advanceTo(long next) {
    watermark = next;
  }

  @Override
  public void rewindTo(long earlier) {
    watermark = earlier;
  }
}
