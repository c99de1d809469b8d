package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/**
 * A VARIANT outside a Table's row. Rust gets the bytes that it has inside one, so that it can pass
 * from either place to the other.
 *
 * <p>The serializer writes the value's size, the metadata's size, the value and the metadata. Rust
 * gets the size of the rest, the metadata's size, the metadata and the value.
 */
final class VariantCodec extends SerializerCodec {
  VariantCodec(TypeSerializer<Object> serializer) {
    super(serializer);
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    int start = out.size();
    super.writePresent(value, out);
    ByteBuffer bytes = ByteBuffer.wrap(out.array()).position(start);
    int valueSize = bytes.getInt();
    int metadataSize = bytes.getInt();
    swap(bytes.putInt(start, Integer.BYTES + metadataSize + valueSize), valueSize, metadataSize);
  }

  @Override
  public Object read(ByteSource in) {
    int size = in.readInt();
    int start = in.skip(size) - Integer.BYTES;
    ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOfRange(in.array(), start, in.position()));
    int metadataSize = bytes.position(Integer.BYTES).getInt();
    int valueSize = bytes.remaining() - metadataSize;
    swap(bytes.putInt(0, valueSize), metadataSize, valueSize);
    return super.read(new ByteSource(bytes.array()));
  }

  /** Exchanges the next two runs of bytes. */
  private static void swap(ByteBuffer bytes, int firstSize, int secondSize) {
    byte[] first = new byte[firstSize];
    byte[] second = new byte[secondSize];
    bytes.mark().get(first).get(second).reset().put(second).put(first);
  }
}
