package io.ferrow.internal.protocol;

import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/** A batch message under construction: records in Flink's layout, with watermarks among them. */
public final class Batch {
  private static final byte RECORD = 0;
  private static final byte TIMED_RECORD = 1;
  private static final byte WATERMARK = 2;
  private static final byte START = 3;
  private static final byte NEW_KEY = 4;
  private static final byte KEY = 5;
  private static final byte CLOCK = 6;
  private static final byte TIMER = 7;
  private static final byte KEY_END = 8;

  private final ByteSink message = Messages.begin(Messages.BATCH);
  private final int headerSize = message.size();
  private final int[] entryStarts;
  private int rows;
  private int timers;

  /** Null unless the function is keyed. */
  private LongSupplier clock;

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
      message.setLength(lengthAt);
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

  /** Adds the first entry of a keyed function's batch. The clock is read when it is sent. */
  public void start(LongSupplier processingTime, boolean isSorted, boolean isFar) {
    clock = processingTime;
    message.writeByte(START);
    message.claim(Long.BYTES);
    message.writeBoolean(isSorted);
    message.writeBoolean(isFar);
  }

  /** Gives a key the next slot, and makes it the key of what follows. */
  public void addNewKey(Object key, BiConsumer<Object, ByteSink> writer) {
    message.writeByte(NEW_KEY);
    int lengthAt = message.claim(Integer.BYTES);
    writer.accept(key, message);
    message.setLength(lengthAt);
  }

  public void addKnownKey(int slot) {
    message.writeByte(KEY);
    message.writeInt(slot);
  }

  /** Sets the watermark that the function sees, without passing it on. */
  public void addClock(long watermark) {
    message.writeByte(CLOCK);
    message.writeLong(watermark);
  }

  /** Hands over a timer that Flink has fired. */
  public void addTimer(boolean isEventTime, long time) {
    message.writeByte(TIMER);
    message.writeBoolean(!isEventTime);
    message.writeLong(time);
    timers++;
  }

  public void addKeyEnd() {
    message.writeByte(KEY_END);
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

  /** The number of records and timers. */
  public int calls() {
    return rows + timers;
  }

  /** The size of the entries. */
  public int bytes() {
    return message.size() - headerSize;
  }

  /** Removes the entries and keeps the memory. */
  public void clear() {
    message.truncate(headerSize);
    rows = 0;
    timers = 0;
  }

  ByteSink message() {
    if (clock != null) {
      ByteSink.LONG.set(message.array(), headerSize + 1, clock.getAsLong());
    }
    return message;
  }
}
