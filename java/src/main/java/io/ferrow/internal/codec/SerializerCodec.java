package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Leaves the bytes to one of Flink's own serializers. */
public class SerializerCodec implements Codec {
  private final TypeSerializer<Object> serializer;
  private final DataOutputSerializer output = new DataOutputSerializer(32);

  public SerializerCodec(TypeSerializer<Object> serializer) {
    this.serializer = serializer;
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    output.clear();
    try {
      serializer.serialize(value, output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.writeRaw(output.getSharedBuffer(), output.length());
  }

  @Override
  public Object read(ByteSource in) {
    return readWithin(in, in.remaining());
  }

  /** Reads a value that lies within the next {@code limit} bytes. */
  final Object readWithin(ByteSource in, int limit) {
    // Not kept, since any thread may read a wire row.
    DataInputDeserializer input = new DataInputDeserializer(in.array(), in.position(), limit);
    try {
      Object value = serializer.deserialize(input);
      in.skip(limit - input.available());
      return value;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
