package io.ferrow.internal.state;

import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.TestableKeyedStateBackend;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.streaming.api.operators.sorted.state.BatchExecutionKeyedStateBackend;

/** What sets Flink's state backends apart. */
final class Backends {
  private Backends() {}

  /** Whether this is BATCH mode, where keys come one after another and only one has state. */
  static boolean isSorted(KeyedStateBackend<?> backend) {
    return backend instanceof BatchExecutionKeyedStateBackend;
  }

  /** Whether it keeps state as objects on the heap, and so compares keys by {@code equals}. */
  static boolean holdsObjects(KeyedStateBackend<?> backend) {
    return isSorted(backend) || innermost(backend) instanceof HeapKeyedStateBackend;
  }

  /** Whether it is the changelog backend, which wraps another. */
  static boolean hasChangelog(KeyedStateBackend<?> backend) {
    return innermost(backend) != backend;
  }

  private static KeyedStateBackend<?> innermost(KeyedStateBackend<?> backend) {
    return backend instanceof TestableKeyedStateBackend
        ? ((TestableKeyedStateBackend<?>) backend).getDelegatedKeyedStateBackend(true)
        : backend;
  }
}
