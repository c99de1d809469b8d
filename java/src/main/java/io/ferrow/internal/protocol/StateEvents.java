package io.ferrow.internal.protocol;

import io.ferrow.FerrowException;

/** Reads the events of a chunk that are for a {@link Store}. */
final class StateEvents {
  /** Once an answer is this large, it leaves out what was only asked for in advance. */
  private static final int ENOUGH_BYTES = 1 << 20;

  private static final int ENTRY = -1;

  private final Store store;
  private final ByteSink answer = Messages.begin(Messages.ANSWER);
  private final int headerSize = answer.size();

  StateEvents(Store store) {
    this.store = store;
  }

  void timer(boolean isSet, ByteSource in) {
    int slot = in.readInt();
    boolean isEventTime = !in.readBoolean();
    if (isSet) {
      store.setTimer(slot, isEventTime, in.readLong());
    } else {
      store.deleteTimer(slot, isEventTime, in.readLong());
    }
  }

  void write(Store.Change change, ByteSource in) {
    int member = Byte.toUnsignedInt(in.readByte());
    int slot = in.readInt();
    int length = in.readInt();
    store.change(member, slot, change, in, in.position() + length);
  }

  /** The answer to the wants in the rest of the chunk. It is valid until the next fetch. */
  ByteSink fetch(ByteSource in) {
    int member = Byte.toUnsignedInt(in.readByte());
    answer.truncate(headerSize);
    int slot = in.readInt();
    int most = in.readInt();
    store.fetching(member, most == ENTRY);
    find(member, slot, most, in);
    int complete = answer.size();
    try {
      // A large state is costly even to look at, and where there is one there are more.
      for (boolean isWhole = true; isWhole && in.remaining() > 0 && complete < ENOUGH_BYTES; ) {
        isWhole = find(member, in.readInt(), in.readInt(), in);
        if (answer.size() - complete > ENOUGH_BYTES) {
          break;
        }
        complete = answer.size();
      }
    } catch (FerrowException uncarriable) {
      // It is thrown again if a call really needs that state.
    }
    answer.truncate(complete);
    in.skip(in.remaining());
    return answer;
  }

  /** Answers one want, and says whether that is all of the state. */
  private boolean find(int member, int slot, int most, ByteSource in) {
    int lengthAt = answer.claim(Integer.BYTES);
    boolean isWhole = true;
    if (most == ENTRY) {
      store.findEntry(member, slot, in, answer);
    } else {
      isWhole = store.find(member, slot, most, answer);
    }
    answer.setLength(lengthAt);
    answer.writeBoolean(isWhole);
    return isWhole;
  }
}
