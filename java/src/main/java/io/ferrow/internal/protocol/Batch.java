package io.ferrow.internal.protocol;

import java.util.function.BiConsumer;

/** A batch message under construction: records in Flink's layout, with watermarks among them. */
public final class Batch {
  private static final byte RECORD = 0;
  private static final byte TIMED_RECORD = 1;
  private static final byte WATERMARK = 2;

  private final ByteSink message = Messages.begin(Messages.BATCH);
  private final int headerSize = message.size();
  private final int[] entryStarts;
  private int rows;

  /** An empty batch with room for this many records. */
  public Batch(int maxRows) {
    entryStarts = new int[maxRows];
  }

  /** Adds the record that {@code writer} writes. If that throws, the batch stays as it was. */
  public <T> void addRecord(
      T value, boolean hasTimestamp, long timestamp, BiConsumer<T, ByteSink> writer) {
    int start = message.size();
    try {
      message.writeByte(hasTimestamp ? TIMED_RECORD : RECORD);
      if (hasTimestamp) {
        message.writeLong(timestamp);
      }
      int lengthAt = message.claim(Integer.BYTES);
      writer.accept(value, message);
      message.setInt(lengthAt, message.size() - lengthAt - Integer.BYTES);
    } catch (RuntimeException e) {
      message.truncate(start);
      throw e;
    }
    entryStarts[rows++] = start;
  }

  public void addWatermark(long timestamp) {
    message.writeByte(WATERMARK);
    message.writeLong(timestamp);
  }

  /** Whether the record at {@code index} has a timestamp. */
  public boolean hasTimestamp(int index) {
    return message.array()[entryStarts[index]] == TIMED_RECORD;
  }

  /** The timestamp of the record at {@code index}, which must have one. */
  public long timestamp(int index) {
    return (long) ByteSink.LONG.get(message.array(), entryStarts[index] + 1);
  }

  public int rows() {
    return rows;
  }

  /** The size of the entries. */
  public int bytes() {
    return message.size() - headerSize;
  }

  /** Removes the entries and keeps the memory. */
  public void clear() {
    message.truncate(headerSize);
    rows = 0;
  }

  ByteSink message() {
    return message;
  }
}
