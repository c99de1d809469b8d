package io.ferrow.internal.state;

import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import io.ferrow.internal.protocol.TypeTree;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** One of a state's types, whose values cross as the items of a {@link Store}. */
final class Part {
  final TypeInformation<Object> type;
  private final Codec writer;
  private final Codec reader;

  @SuppressWarnings("unchecked")
  Part(TypeInformation<?> type, TypeTree projection, Codecs codecs) {
    this.type = (TypeInformation<Object>) type;
    writer = codecs.of(type, projection);
    reader = codecs.of(type);
  }

  void write(Object value, ByteSink items) {
    if (value == null) {
      items.writeInt(Store.NULL);
      return;
    }
    int lengthAt = items.claim(Integer.BYTES);
    writer.writePresent(value, items);
    items.setLength(lengthAt);
  }

  Object read(ByteSource items) {
    return items.readInt() == Store.NULL ? null : reader.read(items);
  }
}
