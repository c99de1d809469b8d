package io.ferrow.internal.protocol;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;

/** The header of every message: a version, then a kind. */
public final class Messages {
  /** The newest version of the layouts that this release knows. It reads every older one. */
  public static final int VERSION = 1;

  static final byte BIND = 0x02;
  static final byte OPEN = 0x03;
  static final byte BATCH = 0x04;
  static final byte CLOSE = 0x05;
  static final byte HELLO = 0x06;
  static final byte ANSWER = 0x07;
  static final byte CATALOG = (byte) 0x81;
  static final byte BOUND = (byte) 0x82;
  static final byte CHUNK = (byte) 0x83;
  static final byte LOG = (byte) 0x84;
  static final byte FAULT = (byte) 0x85;
  static final byte DONE = (byte) 0x86;
  static final byte GOODBYE = (byte) 0x87;

  private Messages() {}

  static ByteSink begin(byte kind) {
    ByteSink out = new ByteSink();
    out.writeByte(VERSION);
    out.writeByte(kind);
    return out;
  }

  /** Reads a reply's header and returns its kind, or throws the fault that it reports. */
  static byte readHeader(ByteSource in) {
    Versions.check("a Rust library speaks protocol", Byte.toUnsignedInt(in.readByte()), VERSION);
    byte kind = in.readByte();
    if (kind == FAULT) {
      boolean isMismatch = in.readBoolean();
      String message = in.readText();
      throw isMismatch ? new SchemaMismatchException(message) : new FerrowException(message);
    }
    return kind;
  }

  static void expect(byte expected, byte kind) {
    if (kind != expected) {
      throw new FerrowException(
          String.format("Rust sent a message of kind %#x in place of %#x", kind, expected));
    }
  }
}
