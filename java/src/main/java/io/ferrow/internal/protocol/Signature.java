package io.ferrow.internal.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a jar says about one function. Java reads the start of it, and the bridge the rest. */
public final class Signature {
  private static final int PROCESS = 3;
  private static final int HAS_SETUP = 1;
  private static final int IS_ASYNC = 2;

  private final byte[] encoded;
  private final String name;
  private final int traits;
  private final WireType defaultOutput;
  private final boolean isKeyed;
  private final List<Member> members = new ArrayList<>();

  private Signature(byte[] encoded) {
    this.encoded = encoded;
    ByteSource in = new ByteSource(encoded);
    name = in.readText();
    isKeyed = in.readByte() == PROCESS;
    traits = in.readByte();
    defaultOutput = in.readBoolean() ? WireType.read(in) : null;
    for (int left = isKeyed ? in.readInt() : 0; left > 0; left--) {
      members.add(new Member(in));
    }
  }

  /** Reads a catalog message. */
  public static List<Signature> readCatalog(byte[] message) {
    ByteSource in = new ByteSource(message);
    Messages.expect(Messages.CATALOG, Messages.readHeader(in));
    List<Signature> signatures = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      signatures.add(new Signature(in.readBytes()));
    }
    return signatures;
  }

  public String name() {
    return name;
  }

  public boolean hasSetup() {
    return (traits & HAS_SETUP) != 0;
  }

  public boolean isAsync() {
    return (traits & IS_ASYNC) != 0;
  }

  public boolean isKeyed() {
    return isKeyed;
  }

  /** A keyed function's states and side outputs. */
  public List<Member> members() {
    return members;
  }

  /** The Flink type that the function's output has by default, or null for a filter. */
  public WireType defaultOutput() {
    return defaultOutput;
  }

  /** Has {@code binder} answer a bind request, and throws if the function does not fit. */
  public void check(Wiring wiring, UnaryOperator<byte[]> binder) {
    ByteSink request = Messages.begin(Messages.BIND);
    request.writeBytes(encoded);
    wiring.write(request);
    byte[] reply = binder.apply(request.toArray());
    Messages.expect(Messages.BOUND, Messages.readHeader(new ByteSource(reply)));
  }
}
