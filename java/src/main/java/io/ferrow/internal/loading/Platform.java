package io.ferrow.internal.loading;

import java.util.Locale;

/** Names this machine as {@code ferrow package} does: Rust's name for the system, then the CPU. */
final class Platform {
  private Platform() {}

  static String current() {
    String os = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace("mac os x", "macos");
    return os.split(" ")[0] + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }
}
