package io.ferrow.bench;

import java.util.function.Consumer;
import org.apache.flink.types.Row;

/** A contender that is a running job: {@code JobRun FUNCTION java|rust|sidecar}. */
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
    Row[] events = Events.generate(args[0].equals("heavy"));
    Jobs.run(Jobs.apply(args[0], args[1], Jobs.source(events, Long.MAX_VALUE)), run);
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
