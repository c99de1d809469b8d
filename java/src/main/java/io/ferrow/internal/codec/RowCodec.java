package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** {@code RowSerializer}'s layout: a mask of the kind and the null fields, then the others. */
public final class RowCodec extends RecordCodec {
  /** Indexed by the mask's top two bits, which hold the kind with its low bit first. */
  private static final RowKind[] KINDS = {
    RowKind.INSERT, RowKind.UPDATE_AFTER, RowKind.UPDATE_BEFORE, RowKind.DELETE
  };

  private final RowPositions order;
  private final int maskLength;
  private final RowFields unrolled;

  RowCodec(TypeInformation<?> type, TypeTree projection, Codecs codecs) {
    super(type, projection, codecs);
    order = new RowPositions(names);
    maskLength = RowFields.maskLength(fields.length);
    unrolled = new RowFields(fields, positions, names);
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    Row row = positional(value);
    int mask = out.size();
    int kind = row.getKind().toByteValue();
    out.writeByte((kind & 1) << 7 | (kind & 2) << 5);
    for (int i = 1; i < maskLength; i++) {
      out.writeByte(0);
    }
    unrolled.write(row, mask, out);
  }

  @Override
  public Row positional(Object value) {
    return order.positional((Row) value);
  }

  @Override
  public Object read(ByteSource in) {
    int mask = in.skip(maskLength);
    Object[] values = new Object[fields.length];
    unrolled.read(values, mask, in);
    return order.rowOf(kindOf(in.array()[mask]), values);
  }

  public static RowKind kindOf(byte firstOfMask) {
    return KINDS[(firstOfMask >> 6) & 3];
  }

  /** Reads the field at this position, and steps over those before it. */
  public Object readField(int position, ByteSource in) {
    int mask = in.skip(maskLength);
    for (int i = 0; i < position; i++) {
      RowFields.skipField(fields[i], i, mask, in);
    }
    return RowFields.isPresent(position, mask, in) ? fields[position].read(in) : null;
  }

  @Override
  public void skip(ByteSource in) {
    unrolled.skip(in.skip(maskLength), in);
  }
}
