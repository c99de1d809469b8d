package io.ferrow.internal.rows;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.util.ArrayList;
import java.util.List;

/** {@code ListSerializer}'s layout: a count, then the elements. */
final class ListCodec implements Codec {
  private final Codec element;

  ListCodec(Codec element) {
    this.element = element;
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    List<?> list = (List<?>) value;
    out.writeInt(list.size());
    int index = 0;
    try {
      for (Object each : list) {
        element.write(each, out);
        index++;
      }
    } catch (BadValueException e) {
      throw e.atIndex(index);
    }
  }

  @Override
  public Object read(ByteSource in) {
    int count = in.readInt();
    List<Object> list = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      list.add(element.read(in));
    }
    return list;
  }
}
