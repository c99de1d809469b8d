package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.lang.reflect.Modifier;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeinfo.TypeInformation;

final class MapAccess implements Access {
  private final Part keys;
  private final Part values;
  private final MapState<Object, Object> state;

  MapAccess(MapState<Object, Object> state, Part keys, Part values) {
    this.state = state;
    this.keys = keys;
    this.values = values;
  }

  /** Whether equal values of a type are {@code equals}. A Row compares its arrays' contents. */
  static boolean hasEquality(TypeInformation<?> type, boolean isInRow) {
    Class<?> values = type.getTypeClass();
    Tag tag = FlinkTypes.tagOf(type);
    boolean hasOwn =
        values.isArray()
            ? isInRow
            : values.isInterface()
                || Modifier.isAbstract(values.getModifiers())
                || Stream.of(values.getMethods())
                    .anyMatch(
                        it ->
                            it.getName().equals("equals")
                                && it.getDeclaringClass() != Object.class);
    boolean isDeep = tag == Tag.ROW || isInRow && tag != Tag.TUPLE && tag != Tag.EITHER;
    return hasOwn
        && (tag == Tag.POJO
            || FlinkTypes.partsOf(type).stream().allMatch(part -> hasEquality(part, isDeep)));
  }

  @Override
  public boolean find(int most, int mostBytes, ByteSink items) throws Exception {
    Iterator<Map.Entry<Object, Object>> entries = state.iterator();
    for (int left = most; left > 0 && entries.hasNext(); left--) {
      Map.Entry<Object, Object> entry = entries.next();
      int start = items.size();
      keys.write(entry.getKey(), items);
      values.write(entry.getValue(), items);
      if (items.size() > mostBytes) {
        items.truncate(start);
        return false;
      }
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
