package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import java.io.IOException;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;

final class ValueAccess implements Access {
  private final Part part;
  private final ValueState<Object> state;

  ValueAccess(RuntimeContext context, Declaration declared, Part part) {
    this.part = part;
    state =
        context.getState(
            Access.withTtl(new ValueStateDescriptor<>(declared.name, part.type), declared));
  }

  @Override
  public boolean find(int most, ByteSink items) throws IOException {
    Object value = state.value();
    if (value != null) {
      part.write(value, items);
    }
    return true;
  }

  @Override
  public void change(Store.Change change, ByteSource items, int end) throws IOException {
    if (items.position() == end) {
      state.clear();
    } else {
      state.update(part.read(items));
    }
  }
}
