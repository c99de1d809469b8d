package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.util.Collection;
import java.util.function.IntFunction;

/** The layout of a list or a set: a count, then the elements. */
final class CollectionCodec implements Codec {
  private final Codec element;
  private final IntFunction<Collection<Object>> maker;

  CollectionCodec(Codec element, IntFunction<Collection<Object>> maker) {
    this.element = element;
    this.maker = maker;
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    Collection<?> elements = (Collection<?>) value;
    out.writeInt(elements.size());
    int index = 0;
    try {
      for (Object each : elements) {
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
    Collection<Object> elements = maker.apply(count);
    for (int i = 0; i < count; i++) {
      elements.add(element.read(in));
    }
    return elements;
  }

  @Override
  public void skip(ByteSource in) {
    for (int left = in.readCount(1); left > 0; left--) {
      element.skip(in);
    }
  }
}
