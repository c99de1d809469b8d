package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.runtime.Driver;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.io.AvailabilityProvider;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/** Asks a step for its watermark at the job's interval, and marks its output as idle when it is. */
final class WatermarkTimer {
  private final Driver driver;
  private final OperatorOutput output;
  private final Environment task;
  private final ProcessingTimeService time;
  private final int step;

  /** Null for never. */
  private final Duration idleness;

  private long rows;
  private long activeAt;

  WatermarkTimer(
      Plan plan,
      Driver driver,
      OperatorOutput output,
      Environment task,
      ProcessingTimeService time) {
    this.driver = driver;
    this.output = output;
    this.task = task;
    this.time = time;
    step = plan.steps.indexOf(plan.watermarker());
    idleness = plan.watermarker().settings.idleness;
    activeAt = time.getCurrentProcessingTime();
  }

  /** Takes what fetches the results of a batch that has been sent. */
  void start(long intervalMillis, Runnable afterSending) {
    time.registerTimer(
        time.getCurrentProcessingTime() + intervalMillis,
        firedAt -> {
          tick();
          afterSending.run();
          start(intervalMillis, afterSending);
        });
  }

  private void tick() {
    driver.tick();
    if (idleness != null && !output.isIdle() && isQuiet()) {
      // Results may still be on their way from another process.
      driver.emitAll();
      if (isQuiet()) {
        driver.mark(true, output::markIdle);
      }
    }
  }

  /** A task that is held back reads nothing, however much there is. */
  private boolean isQuiet() {
    long now = time.getCurrentProcessingTime();
    boolean isHeldBack =
        !driver.returns.isEmpty()
            || !Stream.of(task.getAllWriters()).allMatch(AvailabilityProvider::isAvailable);
    if (isHeldBack || rows != driver.metrics.rowsOutOf(step)) {
      rows = driver.metrics.rowsOutOf(step);
      activeAt = now;
    }
    return now - activeAt > idleness.toMillis();
  }
}
