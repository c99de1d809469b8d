package io.ferrow.internal.wire;

import io.ferrow.WireRow;
import io.ferrow.WireRowType;
import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Copies wire rows into a batch and out of its results. They cross only as whole records. */
public final class WireCodec implements Codec {
  private final RowLayout layout;

  /** Only a POJO's class can refuse what Rust has written. */
  private final boolean holdsPojo;

  private WireCodec(WireRowType type) {
    layout = RowLayout.of(type.rowType());
    holdsPojo = holdsPojo(layout.description);
  }

  /** The codec for a stream's records: this one for wire rows, or else {@code other}. */
  public static Codec orElse(TypeInformation<?> type, Supplier<Codec> other) {
    return type instanceof WireRowType ? new WireCodec((WireRowType) type) : other.get();
  }

  private static boolean holdsPojo(TypeTree type) {
    return type.tag() == TypeTree.Tag.POJO || type.parts().stream().anyMatch(WireCodec::holdsPojo);
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    byte[] bytes = layout.bytesOf((WireRow) value);
    out.writeRaw(bytes, bytes.length);
  }

  @Override
  public Object read(ByteSource in) {
    return read(in, in.remaining());
  }

  @Override
  public Object read(ByteSource in, int length) {
    int start = in.skip(length);
    byte[] bytes = Arrays.copyOfRange(in.array(), start, start + length);
    if (holdsPojo) {
      layout.decode(bytes);
    }
    return new RowBytes(layout, bytes);
  }
}
