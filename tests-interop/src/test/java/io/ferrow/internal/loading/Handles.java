package io.ferrow.internal.loading;

/** Lets other packages' tests count the bridge's sessions. */
public final class Handles {
  private Handles() {}

  public static long open() {
    Bridge.load(NativeDirectory.from());
    return Bridge.openHandles();
  }
}
