package io.ferrow.internal.runtime;

import io.ferrow.internal.protocol.ByteSource;

/** What an operator does so that returned records and watermarks can be sent again. */
public interface Feeder {
  /** For a function with no context. */
  Feeder PLAIN = new Feeder() {};

  /** Reads a key of this many bytes, or gives null for a function that has none. */
  default Object readKey(ByteSource in, int length) {
    return null;
  }

  /** Readies the batch for a record of this key. */
  default void select(Object key) {}

  /** Moves the function's watermark on, and adds the timers that then come due. */
  default void advanceTo(long watermark) {}

  /** Takes the function's watermark back to where the returned records start. */
  default void rewindTo(long watermark) {}
}
