package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;

/** {@code NullableSerializer}'s layout: a flag that marks null, then any other value. */
final class FlaggedCodec implements Codec {
  private final Codec inner;

  FlaggedCodec(Codec inner) {
    this.inner = inner;
  }

  /** As {@code NullableSerializer.wrap}, which adds no second flag. */
  static Codec once(Codec inner) {
    return inner instanceof FlaggedCodec ? inner : new FlaggedCodec(inner);
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    out.writeBoolean(false);
    inner.writePresent(value, out);
  }

  @Override
  public void writeNull(ByteSink out) {
    out.writeBoolean(true);
  }

  @Override
  public Object read(ByteSource in) {
    return in.readBoolean() ? null : inner.read(in);
  }

  @Override
  public void skip(ByteSource in) {
    if (!in.readBoolean()) {
      inner.skip(in);
    }
  }
}
