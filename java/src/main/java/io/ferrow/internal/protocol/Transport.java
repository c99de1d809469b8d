package io.ferrow.internal.protocol;

import java.util.function.Consumer;

/**
 * Carries one session's messages to a function library and back.
 *
 * <p>Replies come in order, and only on the thread that is in one of these methods. A reply is
 * valid only during its callback. After an exception, from a callback too, it can only be closed.
 */
public interface Transport extends AutoCloseable {
  /** Starts a request, which must not change until it has been answered. */
  void send(ByteSink request, Consumer<ByteSource> replies);

  /** Runs a small request that fetches no state, and waits for its replies. */
  default void exchange(ByteSink request, Consumer<ByteSource> replies) {
    send(request, replies);
    receive(0);
  }

  /** In a reply's callback, sends the answer that the library now waits for. */
  void answer(ByteSink answer);

  /** Passes on the replies that are there, and waits until no more requests than this are open. */
  void receive(int mostOpen);

  /** Runs a last request, unless that could delay a task that has failed or is being cancelled. */
  void sendLast(ByteSink request, Consumer<ByteSource> replies);

  /** Frees the session. Closing again does nothing. */
  @Override
  void close();
}
