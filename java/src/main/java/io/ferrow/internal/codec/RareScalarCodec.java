package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree.Tag;
import java.util.Date;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Big numbers, dates, times, enums and {@code Void}, less the values that Flink would misread. */
final class RareScalarCodec extends SerializerCodec {
  private final Tag tag;

  RareScalarCodec(Tag tag, TypeSerializer<Object> serializer) {
    super(serializer);
    this.tag = tag;
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    if (value instanceof Date && ((Date) value).getTime() == Long.MIN_VALUE) {
      throw BadValueException.mistyped(
          "the value is at Long.MIN_VALUE milliseconds, which Flink reads as null; use an Instant");
    }
    super.writePresent(value, out);
  }

  @Override
  public void writeNull(ByteSink out) {
    // Flink writes a null Timestamp as 12 bytes and reads it as 8.
    if (tag == Tag.TIMESTAMP || tag == Tag.ENUM) {
      super.writeNull(out);
    } else {
      super.writePresent(null, out);
    }
  }

  @Override
  public void skip(ByteSource in) {
    if (tag == Tag.BIG_INTEGER || tag == Tag.BIG_DECIMAL) {
      // Flink would allocate any length that the bytes claim. This one counts itself too.
      int start = in.position();
      int length = in.readInt();
      in.skip(length >= 0 && length < Integer.BYTES ? 0 : length - Integer.BYTES);
      in.rewind(start);
    }
    read(in);
  }
}
