package io.ferrow.internal.operator;

/** Lets a test wait for an operator's batches without sending the one that is being filled. */
public final class InFlight {
  private InFlight() {}

  public static void await(Object operator) {
    ((RustOperator<?, ?>) operator).driver.emitAll();
  }

  /** Ends a Rust operator's batch, and writes nothing back that could stay. */
  public static void flush(Object operator) {
    if (operator instanceof RustOperator<?, ?> rust) {
      rust.driver.drain();
    }
  }

  /** Readies a snapshot as a barrier does that has no time left to wait. */
  public static void passBarrier(Object operator) {
    ((RustOperator<?, ?>) operator).flushForBarrier();
  }

  /** How many records Rust has returned, which wait to be sent again. */
  public static int waiting(Object operator) {
    return operator instanceof RustOperator<?, ?> rust ? rust.driver.returns.records().size() : 0;
  }

  public static long stateBytes(Object operator) {
    return ((KeyedOperator<?, ?>) operator).cache.bytes();
  }

  public static long lateRecordsDropped(Object operator) {
    return ((RustOperator<?, ?>) operator).driver.metrics.lateRecordsDropped.getCount();
  }

  /** How often a keyed function has waited for state. */
  public static long fetches(Object operator) {
    return ((KeyedOperator<?, ?>) operator).cache.fetches.getCount();
  }
}
