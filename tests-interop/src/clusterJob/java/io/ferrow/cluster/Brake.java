package io.ferrow.cluster;

import java.io.File;
import org.apache.flink.api.common.functions.MapFunction;

/**
 * Slows the larger numbers to a trickle while a file exists, so that a job cannot outrun a test.
 */
final class Brake implements MapFunction<Long, Long> {
  private static final long serialVersionUID = 1L;
  private static final int ROWS_PER_PAUSE = 40;
  private static final int PAUSE_MILLIS = 20;

  private final File file;
  private final long lastFast;
  private long slowRows;

  Brake(File file, long lastFast) {
    this.file = file;
    this.lastFast = lastFast;
  }

  @Override
  public Long map(Long number) throws InterruptedException {
    if (number > lastFast && ++slowRows % ROWS_PER_PAUSE == 0 && file.exists()) {
      Thread.sleep(PAUSE_MILLIS);
    }
    return number;
  }
}
