package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.util.HashMap;
import java.util.Map;

/**
 * {@code MapSerializer}'s layout: a count, then each key, a flag that marks null, and its value.
 */
final class MapCodec implements Codec {
  private final Codec keys;
  private final Codec values;

  MapCodec(Codec keys, Codec values) {
    this.keys = keys;
    this.values = new FlaggedCodec(values);
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    Map<?, ?> map = (Map<?, ?>) value;
    out.writeInt(map.size());
    int index = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      String part = "key";
      try {
        keys.write(entry.getKey(), out);
        part = "value";
        values.write(entry.getValue(), out);
      } catch (BadValueException e) {
        throw e.inField(part).atIndex(index);
      }
      index++;
    }
  }

  @Override
  public Object read(ByteSource in) {
    int count = in.readInt();
    Map<Object, Object> map = new HashMap<>(count);
    for (int i = 0; i < count; i++) {
      map.put(keys.read(in), values.read(in));
    }
    return map;
  }

  @Override
  public void skip(ByteSource in) {
    for (int left = in.readCount(1); left > 0; left--) {
      keys.skip(in);
      values.skip(in);
    }
  }
}
