package io.ferrow.internal.protocol;

import io.ferrow.FerrowException;

/** The rules for versioned formats. A newer one is always refused. */
public final class Versions {
  private Versions() {}

  /** For a function jar, which can be built again, and so is refused if it is older too. */
  public static void checkBuilt(String subject, int found, int spoken) {
    check(subject, found, spoken);
    if (found < spoken) {
      throw new FerrowException(
          String.format(
              "Version mismatch: %s %d, and this ferrow.jar needs %d; package it again, with the"
                  + " ferrow crate and command of this release",
              subject, found, spoken));
    }
  }

  /** For what users have stored. The message has {@code found} right after {@code subject}. */
  public static void check(String subject, int found, int newestKnown) {
    if (found > newestKnown) {
      throw new FerrowException(
          String.format(
              "Version mismatch: %s %d, and this ferrow.jar knows up to %d; upgrade ferrow.jar",
              subject, found, newestKnown));
    }
  }
}
