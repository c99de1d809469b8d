package io.ferrow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.ferrow.RustCodec;
import io.ferrow.internal.golden.ValueJson;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.testing.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.runtime.RowSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Rust codec and the operator's Java codec, each against Flink's serializers both ways. */
@Tag("portable")
class FlinkBytesTest {
  private static void assertAgree(TypeInformation<?> type, Object value) throws IOException {
    byte[] flinks = Bytes.ofFlink(type, value);
    Bytes.assertRustAgrees(type, value, flinks);

    Codec codec = new Codecs().of(type);
    ByteSink sink = new ByteSink();
    codec.write(value, sink);
    assertThat(sink.toArray()).as("Java's bytes for %s", type).isEqualTo(flinks);
    ByteSource source = new ByteSource(flinks);
    Object read = codec.read(source);
    assertThat(source.remaining()).isZero();
    assertThat(comparable(type, read)).as("Java's %s", type).isEqualTo(comparable(type, value));
    assertThat(read == null || type.getTypeClass().isInstance(read)).isTrue();
  }

  /** A form of the value that does not depend on the order of a map or a set. */
  private static JsonNode comparable(TypeInformation<?> type, Object value) throws IOException {
    JsonNode json = Bytes.JSON.readTree(ValueJson.of(type, value).toString());
    if (type.toString().matches(".*(Map|Set|set)<.*")) {
      sortArrays(json);
    }
    return json;
  }

  private static void sortArrays(JsonNode json) {
    json.forEach(FlinkBytesTest::sortArrays);
    if (json instanceof ArrayNode array) {
      List<JsonNode> items = new ArrayList<>();
      array.forEach(items::add);
      // Sorted characters, because the text of an object follows the order of its keys.
      items.sort(
          Comparator.comparing(
              item -> item.toString().chars().sorted().boxed().toList() + "" + item));
      array.removeAll().addAll(items);
    }
  }

  @Test
  void seededRandomSchemas() throws IOException {
    for (int seed = 0; seed < 2000; seed++) {
      RandomData random = new RandomData(seed);
      TypeInformation<?> type = random.type(3);
      String constants = "Color, constants = [DARK_RED, GREEN, BLUE]";
      assertThat(RustCodec.of(type).typeText())
          .isEqualTo(type.toString().replace("Color", constants))
          .isEqualTo(RustCodec.of(RustCodec.of(type).typeText()).typeText());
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
  void theLegacyMaskAsItGrows() throws IOException {
    for (int arity : List.of(1, 7, 8, 9, 16, 17)) {
      TypeInformation<?> type = Types.ROW(bytes(arity));
      RustCodec rust = RustCodec.of("Legacy" + type);
      TypeSerializer<?>[] fields = new TypeSerializer<?>[arity];
      Arrays.fill(fields, new Codecs().serializer(Types.BYTE));
      for (int nullAt = 0; nullAt < arity; nullAt++) {
        Row row = Row.of(Collections.nCopies(arity, (byte) arity).toArray());
        row.setField(nullAt, null);
        DataOutputSerializer out = new DataOutputSerializer(64);
        new RowSerializer(fields, null, false).serialize(row, out);
        String json = ValueJson.of(type, row).toString();
        assertThat(rust.toJson(out.getCopyOfBuffer())).isEqualTo(json);
        assertThat(rust.fromJson(json)).isEqualTo(out.getCopyOfBuffer());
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
