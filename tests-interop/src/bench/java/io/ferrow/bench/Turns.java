package io.ferrow.bench;

import java.io.IOException;
import java.io.UncheckedIOException;

/** A contender's side of taking turns: it waits for a line, works, and prints nanoseconds a row. */
final class Turns {
  /** Long enough to hold a fair share of garbage collections. */
  private static final long NANOS = 250_000_000;

  private long start;

  /** Waits for the next turn. The process ends when {@link Bench} has no more. */
  void begin() {
    try {
      if (System.in.read() < 0) {
        Runtime.getRuntime().exit(0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start = System.nanoTime();
  }

  boolean isOver() {
    return System.nanoTime() - start >= NANOS;
  }

  void end(long rows) {
    System.out.println((double) (System.nanoTime() - start) / rows);
  }
}
