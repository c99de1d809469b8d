package io.ferrow.internal.protocol;

/** Takes what a function made of a batch, in order. Each index counts the batch's records. */
public interface Results {
  /** The index of an output of the timer that is firing. */
  int OF_TIMER = -1;

  /**
   * An output, which is the next {@code length} bytes of {@code record}.
   *
   * @param tag 0, or for a side output one more than its position among the function's members
   */
  void output(int tag, int index, ByteSource record, int length);

  /** A timer, whose outputs follow. */
  default void firing(boolean isEventTime, long time) {}

  /** A record that a filter kept. */
  void forward(int index);

  /** A record that failed. */
  void failure(int index, String message);

  /** A watermark, now that every record before it is done. */
  void watermark(long timestamp);

  /** The batch is done, having spent this long in Rust. */
  void end(long nanos);
}
