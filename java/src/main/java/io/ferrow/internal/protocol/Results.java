package io.ferrow.internal.protocol;

/** Takes what a plan made of a batch, in order. A stage is known by its position in the plan. */
public interface Results {
  /** The port of the first input, and of the main output. */
  int MAIN_PORT = 0;

  /**
   * An output, which is the next {@code length} bytes of {@code record}.
   *
   * @param port for a side output, one more than its position among the first stage's members
   */
  void record(int port, Stamp stamp, ByteSource record, int length);

  /** One of the batch's own records, which every filter has kept. */
  void kept(Stamp stamp);

  /** A record that failed. Its bytes follow if the stage diverts it and Java does not have it. */
  void failure(int stage, Stamp stamp, String message, ByteSource record, int length);

  /** A watermark, now that every record before it is done. */
  void watermark(long timestamp);

  /** What Rust has not run: the next bytes of a key, which may be none, and then the events. */
  void returned(ByteSource in, int keyLength);

  /** This many records were too late for their windows. */
  void dropped(long records);

  /** What a stage has done for this batch. */
  void work(int stage, long rowsIn, long rowsOut, long nanos);

  /** The batch is done. */
  void end();
}
