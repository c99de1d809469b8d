package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.io.IOException;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.types.Row;

final class ValueAccess implements Access {
  private final Part part;
  private final ValueState<Object> state;

  /** Null if every change must go through the backend. */
  private final LiveRows live;

  ValueAccess(RuntimeContext context, Declaration declared, Part part, Keys keys) {
    this.part = part;
    boolean isRow = FlinkTypes.tagOf(part.type) == Tag.ROW;
    live = isRow && declared.ttlMillis == 0 && keys.hasLiveObjects() ? new LiveRows(keys) : null;
    state =
        context.getState(
            Access.withTtl(new ValueStateDescriptor<>(declared.name, part.type), declared));
  }

  @Override
  public boolean find(int slot, int most, ByteSink items) throws IOException {
    Object value = state.value();
    if (value != null) {
      part.write(value, items);
    }
    if (live != null) {
      live.fetched(slot, (Row) value);
    }
    return true;
  }

  @Override
  public boolean changeInPlace(int slot, ByteSource items, int end) {
    Row kept = live == null ? null : live.take(slot);
    if (kept == null || items.position() == end) {
      return false;
    }
    Row changed = (Row) part.read(items);
    kept.setKind(changed.getKind());
    for (int i = 0; i < changed.getArity(); i++) {
      kept.setField(i, changed.getField(i));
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
