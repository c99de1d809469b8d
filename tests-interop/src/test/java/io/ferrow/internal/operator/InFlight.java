package io.ferrow.internal.operator;

import java.lang.reflect.Field;

/** Lets a test wait for an operator's batches without sending the one that is being filled. */
public final class InFlight {
  private InFlight() {}

  public static void await(Object operator) throws ReflectiveOperationException {
    Field batcher = RustOperator.class.getDeclaredField("batcher");
    batcher.setAccessible(true);
    ((Batcher<?, ?>) batcher.get(operator)).emitAll();
  }
}
