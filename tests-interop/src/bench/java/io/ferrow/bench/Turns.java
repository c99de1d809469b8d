package io.ferrow.bench;

import java.io.IOException;

/**
 * A contender's side of taking turns. It waits for a line, works, and prints how many records and
 * checkpoints it has had so far.
 */
final class Turns {
  private static final long NANOS = 250_000_000;

  private long start;
  private long records;
  private long checkpoints;

  /** Called before some records. If the turn is over, it waits for the next. */
  void admit(int count) throws IOException {
    if (records == 0) {
      await();
    } else if (System.nanoTime() - start >= NANOS) {
      System.out.println(records + " " + checkpoints);
      await();
    }
    records += count;
  }

  void countCheckpoint() {
    checkpoints++;
  }

  /** The process ends when there are no more turns. */
  private void await() throws IOException {
    if (System.in.read() < 0) {
      Runtime.getRuntime().exit(0);
    }
    start = System.nanoTime();
  }
}
