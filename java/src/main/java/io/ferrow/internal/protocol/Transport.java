package io.ferrow.internal.protocol;

import java.util.function.Consumer;

/** Carries one session's messages to a function library and back. */
public interface Transport extends AutoCloseable {
  /**
   * Sends a request, and returns once {@code replies} has had every answer to it. A reply is valid
   * only during its callback. An exception from the callback ends the request.
   */
  void exchange(ByteSink request, Consumer<ByteSource> replies);

  /** Frees the session. Closing again does nothing. */
  @Override
  void close();
}
