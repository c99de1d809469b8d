package io.ferrow.testing;

import io.ferrow.RustFunction;
import io.ferrow.RustPipeline;
import io.ferrow.internal.operator.InFlight;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Makes a function that gives lines return the rest of a batch now and then, in a harness. */
public final class Stalls {
  private static final AtomicInteger RETURNS = new AtomicInteger();

  private Stalls() {}

  /** The function, and then a step that stalls for one line in so many. */
  public static RustPipeline after(RustFunction function, int every) {
    RETURNS.set(0);
    return function.then(Fixtures.function("stall").withParameter("every", "" + every));
  }

  /** Only an operator whose job Flink has planned may return records. */
  public static <S extends DataStream<?>> S planned(S result) {
    result.getExecutionEnvironment().getStreamGraph(false);
    return result;
  }

  /** Ends the batch, and does what a task's mailbox would for the records that then wait. */
  public static void catchUp(Object operator) {
    RETURNS.addAndGet(InFlight.waiting(operator) > 0 ? 1 : 0);
    InFlight.flush(operator);
  }

  /** How often there were such records since {@link #after}. */
  public static int returns() {
    return RETURNS.get();
  }
}
