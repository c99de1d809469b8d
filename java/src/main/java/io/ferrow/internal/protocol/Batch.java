package io.ferrow.internal.protocol;

import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/** A batch message under construction: records in Flink's layout, with watermarks among them. */
public final class Batch {
  private static final long MAIN_RECORD = Events.RECORD << Byte.SIZE | Results.MAIN_PORT;

  /** A record event's tag, port, origin and flag for a timestamp. */
  private static final int HEAD_BYTES = 7;

  private final ByteSink message = Messages.begin(Messages.BATCH);
  private final int headerSize = message.size();
  private int rows;
  private int timers;

  /** Null unless the batch has been started for a function with a context. */
  private LongSupplier clock;

  /** Adds the record that {@code writer} writes. If that throws, the batch stays as it was. */
  public <T> void addRecord(
      T value, boolean hasTimestamp, long timestamp, BiConsumer<T, ByteSink> writer) {
    int start = message.size();
    try {
      // One write for all but the timestamp. Its last byte is the first of what follows.
      long head = MAIN_RECORD << 48 | (long) rows << 16 | (hasTimestamp ? 1 << 8 : 0);
      message.claim(HEAD_BYTES + (hasTimestamp ? Long.BYTES : 0) + Integer.BYTES);
      ByteSink.LONG.set(message.array(), start, head);
      if (hasTimestamp) {
        ByteSink.LONG.set(message.array(), start + HEAD_BYTES, timestamp);
      }
      int lengthAt = message.size() - Integer.BYTES;
      writer.accept(value, message);
      message.setLength(lengthAt);
    } catch (RuntimeException e) {
      message.truncate(start);
      throw e;
    }
    rows++;
  }

  /** Adds the events of a pack. */
  public void addPack(byte[] pack) {
    rows += Packs.rows(pack);
    int start = Packs.eventsAt(pack);
    int at = message.claim(pack.length - start);
    System.arraycopy(pack, start, message.array(), at, pack.length - start);
  }

  /** Adds a record or a sum again. */
  public void addReturned(Returned record) {
    record.write(rows++, message);
  }

  /** Has Rust run later records, or return them. It must be the batch's only event. */
  public void addIntake(boolean isOpen) {
    message.writeByte(Events.INTAKE);
    message.writeBoolean(isOpen);
  }

  /** Asks the step that makes watermarks for one. */
  public void addTick() {
    message.writeByte(Events.TICK);
  }

  /** Has the plan's shuffle send on what it holds. */
  public void addRelease(Shuffle.Release release) {
    message.writeByte(Events.RELEASE);
    message.writeByte(release.code);
  }

  /** Gives the next record's session its gap. */
  public void addGap(long millis) {
    message.writeByte(Events.GAP);
    message.writeLong(millis);
  }

  public void addWatermark(long timestamp) {
    message.writeByte(Events.WATERMARK);
    message.writeLong(timestamp);
  }

  /**
   * Adds the first event of a batch for a function that has a context. The clock is read when it is
   * sent.
   */
  public void start(LongSupplier processingTime, Start start) {
    clock = processingTime;
    message.writeByte(Events.START);
    message.claim(Long.BYTES);
    start.write(message);
  }

  /** Makes this the key of what follows. */
  public void addKey(Object key, BiConsumer<Object, ByteSink> writer) {
    int start = message.claim(Byte.BYTES + Integer.BYTES);
    message.array()[start] = Events.KEY;
    writer.accept(key, message);
    message.setLength(start + Byte.BYTES);
  }

  /** Asks for every timer that Flink lacks when the batch ends, and perhaps for all state too. */
  public void addWriteBack(boolean withState) {
    message.writeByte(Events.WRITE_BACK);
    message.writeBoolean(withState);
  }

  /** Sets the watermark that the function sees, without passing it on. */
  public void addClock(long watermark) {
    message.writeByte(Events.CLOCK);
    message.writeLong(watermark);
  }

  /** Has the function fetch the operator state that has been restored. */
  public void addRestore() {
    message.writeByte(Events.RESTORE);
  }

  /** Hands over a timer that Flink has fired. */
  public void addTimer(boolean isEventTime, long time, int namespace) {
    message.writeByte(Events.TIMER_DUE);
    message.writeBoolean(!isEventTime);
    message.writeLong(time);
    message.writeByte(namespace);
    timers++;
  }

  public void addKeyEnd() {
    message.writeByte(Events.KEY_END);
  }

  public int rows() {
    return rows;
  }

  /** The number of records and timers. */
  public int calls() {
    return rows + timers;
  }

  /** The size of the events. */
  public int bytes() {
    return message.size() - headerSize;
  }

  /** Removes the events and keeps the memory. */
  public void clear() {
    message.truncate(headerSize);
    rows = 0;
    timers = 0;
    clock = null;
  }

  ByteSink message() {
    if (clock != null) {
      ByteSink.LONG.set(message.array(), headerSize + 1, clock.getAsLong());
    }
    return message;
  }
}
