package io.ferrow.internal.operator;

import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.protocol.Packs;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.functions.KeySelector;

/** Keys a pack by its first key, which takes it where all of its keys belong. */
public final class PackKey implements KeySelector<byte[], Object> {
  private static final long serialVersionUID = 1L;

  private final TypeInformation<?> type;
  private transient Codec codec;

  PackKey(TypeInformation<?> type) {
    this.type = type;
  }

  @Override
  public Object getKey(byte[] pack) {
    if (codec == null) {
      codec = new Codecs().of(type);
    }
    return codec.read(Packs.firstKey(pack));
  }
}
