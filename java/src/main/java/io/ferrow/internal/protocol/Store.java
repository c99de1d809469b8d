package io.ferrow.internal.protocol;

/**
 * Keeps a keyed function's state and timers. A member is a state's position in the function's
 * signature, and a slot is a key's number in the batch.
 *
 * <p>Each item is a value after its length, or {@link #NULL}. A map's are keys and values in turn.
 */
public interface Store {
  int NULL = -1;

  /** What a write does with its items. */
  enum Change {
    /** They become the value or the list. With none, any state is cleared. */
    REPLACE,
    /** They are appended to the list, or put in the map. */
    ADD,
    /** They are keys to take out of the map. */
    REMOVE
  }

  /** Takes note of a fetch, which is one or more calls of the next two methods. */
  void fetching(int member, boolean isForEntry);

  /** Writes a value, or up to {@code most} elements or entries, and says whether that is all. */
  boolean find(int member, int slot, int most, ByteSink items);

  /** Writes a map's value, if it has one for the key that is the next item. */
  void findEntry(int member, int slot, ByteSource key, ByteSink items);

  /** Applies the items that lie before {@code end}. */
  void change(int member, int slot, Change change, ByteSource items, int end);

  void setTimer(int slot, boolean isEventTime, long time);

  void deleteTimer(int slot, boolean isEventTime, long time);
}
