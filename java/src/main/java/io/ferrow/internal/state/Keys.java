package io.ferrow.internal.state;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.TestableKeyedStateBackend;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.streaming.api.operators.sorted.state.BatchExecutionKeyedStateBackend;

/** Numbers a batch's keys, and tells them apart just as the backend does. */
public final class Keys {
  private final KeyedStateBackend<Object> backend;
  private final boolean isSorted;
  private final boolean goesByEquals;
  private final Numbering slots = new Numbering();
  private List<Object> bySlot = new ArrayList<>();
  private long batch;

  /** Null if the backend goes by {@code equals}, or the two ways are sure to agree. */
  private final TypeSerializer<Object> serializer;

  private final DataOutputSerializer bytes = new DataOutputSerializer(64);

  public Keys(KeyedStateBackend<Object> backend, TypeInformation<?> type) {
    this.backend = backend;
    isSorted = backend instanceof BatchExecutionKeyedStateBackend;
    goesByEquals = holdsObjects(backend);
    serializer = goesByEquals || type.isBasicType() ? null : backend.getKeySerializer().duplicate();
  }

  /** Whether a backend keeps state as objects on the heap, and not as bytes. */
  public static boolean holdsObjects(KeyedStateBackend<?> backend) {
    // The changelog backend wraps another.
    return backend instanceof BatchExecutionKeyedStateBackend
        || backend instanceof TestableKeyedStateBackend
            && ((TestableKeyedStateBackend<?>) backend).getDelegatedKeyedStateBackend(true)
                instanceof HeapKeyedStateBackend;
  }

  /** Whether the backend holds objects, and so compares a map's keys by {@code equals} too. */
  boolean goesByEquals() {
    return goesByEquals;
  }

  /** Whether this is BATCH mode, where keys come one after another and only one has state. */
  public boolean isSorted() {
    return isSorted;
  }

  public int count() {
    return bySlot.size();
  }

  /** Differs from one batch to the next. */
  long batch() {
    return batch;
  }

  /** Whether a change to an object that the backend has handed out is a change of its state. */
  boolean hasLiveObjects() {
    return backend instanceof HeapKeyedStateBackend;
  }

  public void clear() {
    batch++;
    bySlot = new ArrayList<>(count());
    slots.clear();
  }

  /** A key's slot, which is the next one if the batch does not have the key yet. */
  public int slotOf(Object key) throws IOException {
    int slot = slots.numberOf(serializer == null ? key : bytesOf(key));
    if (slot == count()) {
      bySlot.add(serializer == null ? key : copyOf(key));
    }
    return slot;
  }

  private ByteBuffer bytesOf(Object key) throws IOException {
    bytes.clear();
    serializer.serialize(key, bytes);
    return ByteBuffer.wrap(bytes.getCopyOfBuffer());
  }

  /** With such a backend a selector may reuse its key. A copy must stay in the same key group. */
  private Object copyOf(Object key) {
    Object copy = serializer.copy(key);
    return copy.hashCode() == key.hashCode() ? copy : key;
  }

  /** Makes this the backend's current key. In BATCH mode that drops the state of the last one. */
  void select(int slot) {
    Object key = bySlot.get(slot);
    if (key != backend.getCurrentKey()) {
      backend.setCurrentKey(key);
    }
  }

  /** Selects a key unless it is sure to have no state. */
  boolean selectForReading(int slot) {
    if (isSorted) {
      return Objects.equals(bySlot.get(slot), backend.getCurrentKey());
    }
    select(slot);
    return true;
  }
}
