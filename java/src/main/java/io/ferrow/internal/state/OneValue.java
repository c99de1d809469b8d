package io.ferrow.internal.state;

import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.runtime.state.internal.InternalAppendingState;

/** Gets and sets what a value, reducing or aggregating state stores, with no function between. */
@SuppressWarnings("unchecked")
final class OneValue {
  private final State state;

  OneValue(State state) {
    this.state = state;
  }

  /** Only this way of reading lets the heap backend clean up other keys' expired values. */
  Object get() throws Exception {
    return state instanceof ValueState ? ((ValueState<?>) state).value() : appending().get();
  }

  /** Under Flink's decorator for a TTL, this has the value's timestamp too. */
  Object getStored() throws Exception {
    return state instanceof ValueState ? get() : appending().getInternal();
  }

  /** Null clears it. */
  void set(Object value) throws Exception {
    if (value == null) {
      state.clear();
    } else if (state instanceof ValueState) {
      ((ValueState<Object>) state).update(value);
    } else {
      appending().updateInternal(value);
    }
  }

  private InternalAppendingState<?, ?, ?, Object, ?> appending() {
    return (InternalAppendingState<?, ?, ?, Object, ?>) state;
  }
}
