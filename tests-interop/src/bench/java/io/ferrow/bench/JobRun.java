package io.ferrow.bench;

import java.util.function.Consumer;
import org.apache.flink.types.Row;

/** A contender that is a running job: {@code JobRun WORK java|rust|sidecar}. */
final class JobRun implements Consumer<Row> {
  /** A multiple of the batch size, so that each turn holds whole batches. */
  private static final int BLOCK = 1024;

  private final Turns turns = new Turns();

  /** Results escape to here, so that the JIT cannot skip making them. */
  private Row[] block = new Row[BLOCK];

  private int rows;

  public static void main(String[] args) throws Exception {
    JobRun run = new JobRun();
    run.turns.begin();
    Jobs.run(Jobs.of(args[0], args[1], Long.MAX_VALUE), run);
  }

  @Override
  public void accept(Row row) {
    block[rows++ % BLOCK] = row;
    if (rows % BLOCK == 0) {
      // A young array keeps the collector's write barrier out of the measurement.
      block = new Row[BLOCK];
      if (turns.isOver()) {
        turns.end(rows);
        rows = 0;
        turns.begin();
      }
    }
  }
}
