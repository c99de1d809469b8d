package io.ferrow.internal.remote;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Frames;
import io.ferrow.internal.protocol.Transport;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Sends requests over a {@link Link} ahead of their replies. Nothing is ever sent twice.
 *
 * <p>One thread writes and another reads, so full buffers cannot deadlock. The task's own thread
 * only waits on a queue, where it can be interrupted and can time out.
 */
final class LinkTransport implements Transport {
  private static final Duration HELLO_TIMEOUT = Duration.ofSeconds(30);

  /** Flink does not interrupt a task that is closing, and kills the TaskManager if it hangs. */
  private static final Duration LAST_TIMEOUT = Duration.ofSeconds(10);

  /** With no room for another reply the reader waits, and then so does the function. */
  private static final int WAITING_REPLIES = 8;

  /** Until it has answered, the other end may be any program. */
  private static final int MAX_FIRST_BYTES = 1 << 16;

  /** A usual frame then takes one system call with its length, and so wakes its reader once. */
  private static final int BUFFER_BYTES = 256 << 10;

  private static final byte[] LOST = {};

  private final Link link;
  private final String function;
  private final Duration timeout;
  private final BlockingQueue<ByteSink> requests = new LinkedBlockingQueue<>();
  private final BlockingQueue<byte[]> replies = new ArrayBlockingQueue<>(WAITING_REPLIES);
  private final Queue<Consumer<ByteSource>> open = new ArrayDeque<>();
  private final Thread writer;
  private final Thread reader;
  private volatile Throwable loss;

  private LinkTransport(Link link, String function, Duration timeout) {
    this.link = link;
    this.function = function;
    this.timeout = timeout;
    writer = Threads.start("writer", function, this::writeAll);
    reader = Threads.start("reader", function, this::readAll);
  }

  /** Takes over {@code link}, and returns once the other end has accepted {@code hello}. */
  static Transport greet(Link link, ByteSink hello, String function, Duration timeout) {
    LinkTransport transport = new LinkTransport(link, function, timeout);
    try {
      transport.send(
          hello,
          reply -> {
            throw transport.failure("is not a Ferrow worker", null);
          });
      transport.receive(0, HELLO_TIMEOUT, "");
      return transport;
    } catch (RuntimeException e) {
      transport.close();
      throw e;
    }
  }

  @Override
  public void send(ByteSink request, Consumer<ByteSource> onReply) {
    open.add(onReply);
    requests.add(request);
  }

  @Override
  public void answer(ByteSink answer) {
    requests.add(answer);
  }

  @Override
  public void receive(int mostOpen) {
    receive(mostOpen, timeout, "; if the function is only slow, raise withHangTimeout");
  }

  private void receive(int mostOpen, Duration limit, String advice) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (open.size() > mostOpen || !open.isEmpty() && !replies.isEmpty()) {
      byte[] reply = next(deadline);
      if (reply == null) {
        throw failure("has not answered for " + limit.toMillis() + " ms" + advice, null);
      }
      Frames.Meaning meaning = Frames.meaning(reply);
      if (meaning == Frames.Meaning.GOODBYE) {
        throw failure("ended the connection: " + Frames.reason(reply), null);
      } else if (meaning == Frames.Meaning.DONE) {
        open.remove();
      } else {
        open.element().accept(new ByteSource(reply));
      }
      // Counted from here, so that time spent downstream is not the function's.
      if (meaning != Frames.Meaning.CHATTER) {
        deadline = System.nanoTime() + limit.toNanos();
      }
    }
  }

  /** Null if the deadline has passed. */
  private byte[] next(long deadline) {
    try {
      long left = deadline - System.nanoTime();
      byte[] reply = left < 0 ? null : replies.poll(left, TimeUnit.NANOSECONDS);
      if (reply == LOST) {
        throw failure(link.fate(loss), null);
      }
      return reply;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("was still at work when the task was interrupted", e);
    }
  }

  private FerrowException failure(String predicate, Throwable cause) {
    return new FerrowException(
        "Rust function "
            + function
            + " failed: "
            + link.name()
            + " "
            + predicate
            + link.lastWords(),
        cause);
  }

  @Override
  public void sendLast(ByteSink request, Consumer<ByteSource> onReply) {
    // With the other end gone and nothing open, nothing is lost.
    if (open.isEmpty() && replies.isEmpty() && !Thread.currentThread().isInterrupted()) {
      send(request, onReply);
      receive(0, LAST_TIMEOUT, " while it dropped the function's state");
    }
  }

  @Override
  public void close() {
    writer.interrupt();
    reader.interrupt();
    link.close();
    Threads.join(writer);
    Threads.join(reader);
    // Another thread may be waiting for a reply.
    replies.offer(LOST);
  }

  private void writeAll() {
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(link.output(), BUFFER_BYTES))) {
      while (true) {
        Frames.write(requests.take(), out);
      }
    } catch (IOException | InterruptedException ended) {
      // The reader finds out why, after the replies that came before it.
    }
  }

  private void readAll() {
    try {
      try (DataInputStream in =
          new DataInputStream(new BufferedInputStream(link.input(), BUFFER_BYTES))) {
        for (int limit = MAX_FIRST_BYTES; true; limit = Integer.MAX_VALUE) {
          replies.put(Frames.read(in, limit));
        }
      } catch (IOException | OutOfMemoryError e) {
        loss = e;
        replies.put(LOST);
      }
    } catch (InterruptedException closed) {
      // Nobody waits for more.
    }
  }
}
