package io.ferrow.testing;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Waits for what another thread or process does. The limit only keeps a failure from hanging. */
public final class Eventually {
  private Eventually() {}

  public static void eventually(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!condition.call()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("It never came true that " + what);
      }
      Thread.sleep(10);
    }
  }
}
