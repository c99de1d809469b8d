package io.ferrow.internal.wire;

import io.ferrow.WireRow;
import io.ferrow.internal.codec.RowCodec;
import java.util.Arrays;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** The only {@link WireRow}. Its array is its own, and holds exactly one valid Row. */
@TypeInfo(UndeclaredType.class) // Flink does not look for it on an object's interfaces.
final class RowBytes implements WireRow {
  final RowLayout layout;
  final byte[] bytes;

  RowBytes(RowLayout layout, byte[] bytes) {
    this.layout = layout;
    this.bytes = bytes;
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> T getField(String name) {
    return (T) layout.decodeField(name, bytes);
  }

  @Override
  public RowKind getKind() {
    return RowCodec.kindOf(bytes[0]);
  }

  @Override
  public Row toRow() {
    return layout.decode(bytes);
  }

  @Override
  public byte[] toBytes() {
    return bytes.clone();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RowBytes
        && layout.equals(((RowBytes) other).layout)
        && Arrays.equals(bytes, ((RowBytes) other).bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return toRow().toString();
  }
}
