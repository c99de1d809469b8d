package io.ferrow.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.util.StringUtils.byteToHexString;
import static org.apache.flink.util.StringUtils.hexStringToByte;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.testing.Fixtures;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Rust codec and the operator's Java codec, each against Flink's serializers both ways. */
class FlinkBytesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static Process rust;
  private static PrintStream toRust;
  private static BufferedReader fromRust;

  @BeforeAll
  static void startRust() throws IOException {
    rust =
        new ProcessBuilder(Fixtures.built("target/release/ferrow-interop").toString())
            .redirectErrorStream(true)
            .start();
    toRust = new PrintStream(rust.getOutputStream(), true, UTF_8);
    fromRust = new BufferedReader(new InputStreamReader(rust.getInputStream(), UTF_8));
  }

  @AfterAll
  static void stopRust() throws InterruptedException {
    toRust.close();
    assertThat(rust.waitFor()).isZero();
  }

  @SuppressWarnings("unchecked")
  private static void assertAgree(TypeInformation<?> type, Object value) throws IOException {
    TypeSerializer<Object> flink =
        (TypeSerializer<Object>) type.createSerializer(new SerializerConfigImpl());
    DataOutputSerializer out = new DataOutputSerializer(64);
    flink.serialize(value, out);
    String flinkHex = byteToHexString(out.getCopyOfBuffer());
    JsonForm comparable = new JsonForm(true);
    Object expected = comparable.of(type, value);

    // Rust checks that it decodes Flink's bytes to the value, and answers with its own for it.
    Map<String, Object> request = new HashMap<>(Map.of("type", type.toString(), "hex", flinkHex));
    request.put("value", new JsonForm(false).of(type, value));
    toRust.println(JSON.writeValueAsString(request));
    String rustHex = fromRust.readLine();
    assertThat(rustHex).as("Rust's bytes for %s", type).isEqualTo(flinkHex);
    assertThat(
            comparable.of(
                type, flink.deserialize(new DataInputDeserializer(hexStringToByte(rustHex)))))
        .isEqualTo(expected);

    Codec codec = Codec.of(type);
    ByteSink sink = new ByteSink();
    codec.write(value, sink);
    assertThat(byteToHexString(sink.array(), 0, sink.size()))
        .as("Java's bytes for %s", type)
        .isEqualTo(flinkHex);
    ByteSource source = new ByteSource(out.getCopyOfBuffer());
    Object read = codec.read(source);
    assertThat(source.remaining()).isZero();
    assertThat(comparable.of(type, read)).as("Java's value for %s", type).isEqualTo(expected);
    assertThat(read == null || type.getTypeClass().isInstance(read)).isTrue();
  }

  @Test
  void seededRandomSchemas() throws IOException {
    for (int seed = 0; seed < 2000; seed++) {
      RandomData random = new RandomData(seed);
      TypeInformation<?> type = random.type(3);
      for (int i = 0; i < 3; i++) {
        assertAgree(type, random.value(type));
      }
    }
  }

  @Test
  void stringsAtEveryBoundary() throws IOException {
    for (String text :
        Arrays.asList(
            null, "", "\0", "\177\u0080", "\u3fff\u4000", "😀", "\ud800", "a\udc00\ud800")) {
      assertAgree(Types.STRING, text);
    }
    for (int length : List.of(126, 127, 128, 16382, 16383, 70_000)) {
      assertAgree(Types.STRING, "a".repeat(length));
      assertAgree(Types.STRING, "中".repeat(length));
    }
  }

  @Test
  void oneOddCharacterAtEveryPosition() throws IOException {
    for (int length = 1; length <= 42; length++) {
      for (int at = 0; at < length; at++) {
        // The second is ASCII in its low byte.
        for (String odd : List.of("\u0080", "\u0141")) {
          assertAgree(Types.STRING, "a".repeat(at) + odd + "b".repeat(length - at - 1));
        }
      }
    }
  }

  @Test
  void floatsThatAreNotNumbers() throws IOException {
    assertAgree(
        Types.PRIMITIVE_ARRAY(Types.FLOAT),
        new float[] {
          -0f, Float.intBitsToFloat(0xffc00001), Float.NEGATIVE_INFINITY, Float.MIN_VALUE
        });
    assertAgree(
        Types.LIST(Types.DOUBLE),
        List.of(-0d, Double.longBitsToDouble(-1), Double.POSITIVE_INFINITY));
  }

  @Test
  void everyKindAndNullBitAsTheMaskGrows() throws IOException {
    for (int arity : List.of(0, 1, 6, 7, 14, 15, 22, 23, 70, 300)) {
      TypeInformation<?> type = Types.ROW(bytes(arity));
      for (int nullAt = -1; nullAt < arity; nullAt += 1 + arity / 80) {
        Row row = new Row(RowKind.values()[(nullAt + arity + 1) % 4], arity);
        for (int i = 0; i < arity; i++) {
          row.setField(i, i == nullAt ? null : (byte) i);
        }
        assertAgree(type, row);
      }
    }
  }

  @Test
  void everyTupleArity() throws IOException {
    for (int arity = 0; arity <= Tuple.MAX_ARITY; arity++) {
      TypeInformation<?> type = Types.<Tuple>TUPLE(bytes(arity));
      assertAgree(type, new RandomData(arity).value(type));
    }
    assertAgree(Types.TUPLE(Types.STRING, Types.INT), Tuple2.of(null, 1));
  }

  private static TypeInformation<?>[] bytes(int count) {
    return Collections.nCopies(count, Types.BYTE).toArray(new TypeInformation<?>[0]);
  }
}
