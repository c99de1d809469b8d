package io.ferrow.internal.protocol;

import io.ferrow.FerrowException;

/** The rule for every versioned format: older ones are read, and a newer one is refused. */
public final class Versions {
  private Versions() {}

  /** The message has {@code found} right after {@code subject}. */
  public static void check(String subject, int found, int newestKnown) {
    if (found > newestKnown) {
      throw new FerrowException(
          String.format(
              "Version mismatch: %s %d, and this ferrow.jar knows up to %d; upgrade ferrow.jar",
              subject, found, newestKnown));
    }
  }
}
