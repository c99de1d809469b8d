package io.ferrow.internal.protocol;

/** Takes what a function made of a batch, in order. Each index counts the batch's records. */
public interface Results {
  /** An output, which is the next {@code length} bytes of {@code record}. */
  void output(int index, ByteSource record, int length);

  /** A record that a filter kept. */
  void forward(int index);

  /** A record that failed. */
  void failure(int index, String message);

  /** A watermark, now that every record before it is done. */
  void watermark(long timestamp);

  /** The batch is done, having spent this long in Rust. */
  void end(long nanos);
}
