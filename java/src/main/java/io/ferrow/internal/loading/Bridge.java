package io.ferrow.internal.loading;

import io.ferrow.internal.protocol.Signature;
import io.ferrow.internal.protocol.Wiring;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * The only class with native methods, which {@code rust/jni} implements.
 *
 * <p>A JVM binds a library file to one class loader, so each loader that defines this class loads a
 * copy of its own. That happens on demand and not in a static initialiser, so that a failed try can
 * be followed by another.
 */
public final class Bridge {
  private static boolean isLoaded;

  private Bridge() {}

  private static NativeBuilds builds() {
    return new NativeBuilds(
        "Ferrow's bridge", "META-INF/ferrow/bridge/", Bridge.class.getClassLoader());
  }

  private static synchronized boolean isAvailable() {
    return isLoaded || builds().coversThisPlatform();
  }

  static synchronized void load(NativeDirectory directory) {
    if (!isLoaded) {
      isLoaded =
          directory.load(
              builds(),
              file -> {
                System.load(file.toString());
                return true;
              });
    }
  }

  /**
   * Checks a function against a job's types, and throws if it does not fit.
   *
   * @return false if nothing was checked, because ferrow.jar has no bridge for this platform
   */
  public static boolean tryCheck(Signature signature, Wiring wiring, NativeDirectory directory) {
    if (!isAvailable()) {
      return false;
    }
    load(directory);
    signature.check(wiring, Bridge::bind);
    return true;
  }

  private static native byte[] bind(byte[] request);

  static native long open(byte[] path, boolean mayLoad);

  static native void call(long handle, byte[] request, int length, Consumer<ByteBuffer> replies);

  static native void close(long handle);

  static native long openHandles();
}
