package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;

final class ListAccess implements Access {
  private final Part part;
  private final ListState<Object> state;

  ListAccess(RuntimeContext context, Declaration declared, Part part) {
    this.part = part;
    state =
        context.getListState(
            Access.withTtl(new ListStateDescriptor<>(declared.name, part.type), declared));
  }

  @Override
  public boolean find(int slot, int most, ByteSink items) throws Exception {
    int start = items.size();
    int count = 0;
    for (Object element : state.get()) {
      if (++count > most) {
        items.truncate(start);
        return false;
      }
      part.write(element, items);
    }
    return true;
  }

  @Override
  public void change(Store.Change change, ByteSource items, int end) throws Exception {
    List<Object> elements = new ArrayList<>();
    while (items.position() < end) {
      elements.add(part.read(items));
    }
    if (elements.isEmpty()) {
      state.clear();
    } else if (change == Store.Change.ADD) {
      state.addAll(elements);
    } else {
      state.update(elements);
    }
  }
}
