package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import org.apache.flink.api.common.state.State;

/** A value state, or the one value of a reducing or an aggregating state. */
final class ValueAccess implements Access {
  private final Part part;
  private final OneValue state;

  ValueAccess(State state, Part part) {
    this.part = part;
    this.state = new OneValue(state);
  }

  @Override
  public boolean find(int most, int mostBytes, ByteSink items) throws Exception {
    Object value = state.get();
    if (value != null) {
      part.write(value, items);
    }
    return true;
  }

  @Override
  public void change(Store.Change change, ByteSource items, int end) throws Exception {
    state.set(items.position() == end ? null : part.read(items));
  }
}
