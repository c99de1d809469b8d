package io.ferrow.internal.protocol;

/** The first byte of each event, as {@code rust/protocol/src/event.rs} has it. */
final class Events {
  static final byte RECORD = 0;
  static final byte WATERMARK = 1;
  static final byte START = 2;
  static final byte KEY = 3;
  static final byte WRITE_BACK = 4;
  static final byte CLOCK = 5;
  static final byte TIMER_DUE = 6;
  static final byte KEY_END = 7;
  static final byte KEPT = 8;
  static final byte FAILURE = 9;
  static final byte SET_TIMER = 10;
  static final byte DELETE_TIMER = 11;
  static final byte REPLACE = 12;
  static final byte ADD = 13;
  static final byte REMOVE = 14;
  static final byte FETCH = 15;
  static final byte PROGRESS = 16;
  static final byte WORK = 17;
  static final byte END = 18;
  static final byte WRITING = 19;
  static final byte WRITTEN = 20;
  static final byte CACHE = 21;
  static final byte RELEASE = 22;
  static final byte TICK = 23;
  static final byte GAP = 24;
  static final byte DROPPED = 26;
  static final byte RESTORE = 27;
  static final byte METRIC = 28;
  static final byte RETURNED = 29;
  static final byte INTAKE = 30;

  private Events() {}
}
