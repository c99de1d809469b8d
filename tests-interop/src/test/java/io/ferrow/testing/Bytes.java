package io.ferrow.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ferrow.RustCodec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.golden.ValueJson;
import java.io.IOException;
import java.util.HexFormat;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Flink's bytes for a value, and the Rust codec's agreement with them. */
public final class Bytes {
  public static final HexFormat HEX = HexFormat.of();
  public static final ObjectMapper JSON = new ObjectMapper();

  private Bytes() {}

  public static byte[] ofFlink(TypeInformation<?> type, Object value) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    new Codecs().<Object>serializer(type).serialize(value, out);
    return out.getCopyOfBuffer();
  }

  /** Rust must read Flink's bytes as the value, and write the value as Flink's bytes. */
  public static void assertRustAgrees(TypeInformation<?> type, Object value, byte[] flinks)
      throws IOException {
    RustCodec rust = RustCodec.of(type);
    String json = ValueJson.of(type, value).toString();
    assertThat(HEX.formatHex(rust.fromJson(json)))
        .as("Rust's bytes for %s as %s", json, type)
        .isEqualTo(HEX.formatHex(flinks));
    String decoded = rust.toJson(flinks);
    assertThat(JSON.readTree(decoded)).isEqualTo(JSON.readTree(json));
    assertThat(rust.fromJson(decoded)).isEqualTo(flinks);
  }
}
