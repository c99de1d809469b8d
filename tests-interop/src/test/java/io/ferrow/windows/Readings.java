package io.ferrow.windows;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.flink.types.Row;

/** Seeded readings whose times rise from below zero, out of order, with pauses between bursts. */
final class Readings {
  /** A watermark this far behind {@link #now} leaves some of them late. */
  static final long AWAITED = 25;

  long now = -700;

  private final Random random;
  private final int keys;
  private final Set<List<Long>> seen = new HashSet<>();

  Readings(Random random, int keys) {
    this.random = random;
    this.keys = keys;
  }

  Row next() {
    now += random.nextInt(60) == 0 ? random.nextInt(120) : random.nextInt(2);
    int key = random.nextInt(1 + random.nextInt(keys));
    long time = now - random.nextInt(random.nextInt(8) == 0 ? 160 : 30);
    // Flink drops a merged session's contents if a new one has just its bounds.
    if (!seen.add(List.of((long) key, time))) {
      return next();
    }
    return Row.of(key, (long) random.nextInt(100), 1L + random.nextInt(40), time);
  }
}
