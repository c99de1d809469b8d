package io.ferrow.internal.protocol;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Collection;

/** What goes round the messages when the library is in another process. */
public final class Frames {
  /** What a reply means to its connection. */
  public enum Meaning {
    /** The function has got further. */
    PROGRESS,
    /** A line for the log or an empty chunk, which a function that hangs may well send. */
    CHATTER,
    /** The oldest open request has had all of its replies. */
    DONE,
    /** The other process ends the connection. */
    GOODBYE
  }

  private static final int HEADER_BYTES = 2;

  private Frames() {}

  /** The first request, which names the library and the hash of each of its builds. */
  public static ByteSink hello(String token, String library, Collection<String> builds) {
    ByteSink request = Messages.begin(Messages.HELLO);
    request.writeText(token);
    request.writeText(library);
    request.writeInt(builds.size());
    builds.forEach(request::writeText);
    return request;
  }

  /** Writes and flushes one frame. */
  public static void write(ByteSink message, DataOutputStream out) throws IOException {
    out.writeInt(message.size());
    out.write(message.array(), 0, message.size());
    out.flush();
  }

  /** The next frame's message, which may take up to {@code limit} bytes. */
  public static byte[] read(DataInputStream in, int limit) throws IOException {
    int length = in.readInt();
    if (length < HEADER_BYTES || length > limit) {
      throw new ProtocolException("what it sent is not a frame of Ferrow's");
    }
    byte[] message = new byte[length];
    in.readFully(message);
    return message;
  }

  /** What a message from {@link #read} means. */
  public static Meaning meaning(byte[] message) {
    switch (message[1]) {
      case Messages.LOG:
        return Meaning.CHATTER;
      case Messages.DONE:
        return Meaning.DONE;
      case Messages.GOODBYE:
        return Meaning.GOODBYE;
      default:
        return message.length == HEADER_BYTES ? Meaning.CHATTER : Meaning.PROGRESS;
    }
  }

  /** The reason in a goodbye. */
  public static String reason(byte[] goodbye) {
    ByteSource in = new ByteSource(goodbye);
    in.skip(HEADER_BYTES);
    return in.readText();
  }
}
