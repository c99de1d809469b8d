package io.ferrow.internal.protocol;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a jar says about one function. Java reads the start of it, and the bridge the rest. */
public final class Signature implements Serializable {
  /** What a function does. The ordinals go on the wire. */
  public enum Kind {
    MAP,
    FLAT_MAP,
    FILTER,
    PROCESS,
    SCALAR,
    TABLE,
    AGGREGATE
  }

  private static final long serialVersionUID = 1L;
  private static final int HAS_SETUP = 1;
  private static final int IS_ASYNC = 2;

  private final byte[] encoded;
  private final transient String name;
  private final transient Kind kind;
  private final transient int traits;
  private final transient WireType defaultOutput;
  private final transient List<Member> members = new ArrayList<>();
  private final transient SqlSignature sql;

  private Signature(byte[] encoded) {
    this.encoded = encoded;
    ByteSource in = new ByteSource(encoded);
    name = in.readText();
    kind = Kind.values()[in.readByte()];
    traits = in.readByte();
    defaultOutput = in.readBoolean() ? WireType.read(in) : null;
    for (int left = kind == Kind.PROCESS ? in.readInt() : 0; left > 0; left--) {
      members.add(new Member(in));
    }
    sql = kind.compareTo(Kind.SCALAR) >= 0 ? new SqlSignature(in) : null;
  }

  private Object readResolve() {
    return new Signature(encoded);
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

  public Kind kind() {
    return kind;
  }

  public boolean isKeyed() {
    return kind == Kind.PROCESS;
  }

  /** Null unless it is a SQL function. */
  public SqlSignature sql() {
    return sql;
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
