package io.ferrow.cluster;

import static io.ferrow.cluster.DoublingJob.ROWS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/** How the rows that a job has committed compare with those that it should end with. */
record Tally(int rows, int missing, int duplicated, int wrong) {
  static final Tally PERFECT = new Tally(ROWS, 0, 0, 0);

  static Tally of(Path output) throws IOException {
    BitSet seen = new BitSet();
    int rows = 0;
    int wrong = 0;
    // The name of a file that is not committed starts with a dot.
    try (var parts = Files.newDirectoryStream(Files.createDirectories(output), "part-*")) {
      for (Path part : parts) {
        for (String line : Files.readAllLines(part)) {
          long doubled = Long.parseLong(line);
          rows++;
          if (doubled % 2 == 0 && doubled > 0 && doubled <= 2 * ROWS) {
            seen.set((int) doubled);
          } else {
            wrong++;
          }
        }
      }
    }
    int distinct = seen.cardinality();
    return new Tally(rows, ROWS - distinct, rows - wrong - distinct, wrong);
  }
}
