package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import java.util.Iterator;
import java.util.Map;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;

final class MapAccess implements Access {
  private final Part keys;
  private final Part values;
  private final MapState<Object, Object> state;

  MapAccess(RuntimeContext context, Declaration declared, Part keys, Part values) {
    this.keys = keys;
    this.values = values;
    state =
        context.getMapState(
            Access.withTtl(
                new MapStateDescriptor<>(declared.name, keys.type, values.type), declared));
  }

  @Override
  public boolean find(int most, ByteSink items) throws Exception {
    Iterator<Map.Entry<Object, Object>> entries = state.iterator();
    for (int left = most; left > 0 && entries.hasNext(); left--) {
      Map.Entry<Object, Object> entry = entries.next();
      keys.write(entry.getKey(), items);
      values.write(entry.getValue(), items);
    }
    return !entries.hasNext();
  }

  void findEntry(ByteSource wanted, ByteSink items) throws Exception {
    Object key = keys.read(wanted);
    Object value = state.get(key);
    if (value != null || state.contains(key)) {
      values.write(value, items);
    }
  }

  @Override
  public void change(Store.Change change, ByteSource items, int end) throws Exception {
    if (change == Store.Change.REPLACE) {
      state.clear();
    }
    while (items.position() < end) {
      if (change == Store.Change.REMOVE) {
        state.remove(keys.read(items));
      } else {
        state.put(keys.read(items), values.read(items));
      }
    }
  }
}
