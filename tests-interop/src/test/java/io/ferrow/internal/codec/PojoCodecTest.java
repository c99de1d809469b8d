package io.ferrow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.internal.protocol.ByteSource;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.junit.jupiter.api.Test;

/** A POJO whose field is declared with another type than its class gives it. */
class PojoCodecTest {
  /** The header, a flag for not null, and four bytes. */
  private static final byte[] SEVEN = {2, 0, 0, 0, 0, 7};

  /** Its field is a primitive. */
  public static final class Size {
    public long bytes;
  }

  @Test
  void aNarrowerNumberIsWidenedAsFlinkDoes() throws IOException {
    TypeInformation<Size> type = Types.POJO(Size.class, Map.of("bytes", Types.INT));
    Size flinks =
        type.createSerializer(new SerializerConfigImpl())
            .deserialize(new DataInputDeserializer(SEVEN));
    Size ours = (Size) new Codecs().of(type).read(new ByteSource(SEVEN));
    assertThat(ours.bytes).isEqualTo(flinks.bytes).isEqualTo(7);
  }

  @Test
  void aValueThatDoesNotFitIsRefusedWithItsField() {
    Codec codec = new Codecs().of(Types.POJO(Size.class, Map.of("bytes", Types.FLOAT)));
    assertThatThrownBy(() -> codec.read(new ByteSource(SEVEN)))
        .hasMessageContaining("field bytes: a long cannot hold a java.lang.Float");
  }
}
