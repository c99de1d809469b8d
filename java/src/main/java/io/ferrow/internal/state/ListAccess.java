package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;

final class ListAccess implements Access {
  private final Part part;
  private final ListState<Object> state;

  ListAccess(ListState<Object> state, Part part) {
    this.state = state;
    this.part = part;
  }

  @Override
  public boolean find(int most, int mostBytes, ByteSink items) throws Exception {
    int start = items.size();
    int count = 0;
    for (Object element : Objects.<Iterable<Object>>requireNonNullElse(state.get(), List.of())) {
      if (++count > most || items.size() > mostBytes) {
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
