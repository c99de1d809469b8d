package io.ferrow.internal.operator;

/** Lets a test wait for an operator's batches without sending the one that is being filled. */
public final class InFlight {
  private InFlight() {}

  public static void await(Object operator) {
    ((RustOperator<?, ?>) operator).driver.emitAll();
  }

  /** How often a keyed function has waited for state. */
  public static long fetches(Object operator) {
    return ((RustOperator<?, ?>) operator).driver.metrics.stateFetches.getCount();
  }
}
