package io.ferrow;

import static io.ferrow.testing.Bytes.HEX;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

/** The codec from Java. */
class RustCodecTest {
  private static final TypeInformation<Row> TYPE =
      row("id", Types.INT, "名😀", Types.LIST(Types.STRING));
  private static final RustCodec CODEC = RustCodec.of(TYPE);
  private static final String JSON = "{\"id\":7,\"名😀\":[\"\\u0000😀\",null]}";

  private static byte[] record() throws IOException {
    return Bytes.ofFlink(TYPE, Row.of(7, Arrays.asList("\0😀", null)));
  }

  @Test
  void bytesGoToJsonAndBackUnderAnySpelling() throws Exception {
    RustCodec pasted =
        RustCodec.of("Types.ROW_NAMED(['id', '名😀'], [Types.INT(), Types.LIST(Types.STRING())])");
    for (RustCodec codec : List.of(CODEC, pasted, InstantiationUtil.clone(CODEC))) {
      assertThat(codec.typeText()).isEqualTo("Row(id: Integer, `名😀`: List<String>)");
      codec.validate(record());
      assertThat(codec.toJson(record())).isEqualTo(JSON);
      assertThat(codec.fromJson(JSON)).isEqualTo(record());
    }
  }

  @Test
  void threadsMayShareOne() throws IOException {
    byte[] record = record();
    assertThat(IntStream.range(0, 2000).parallel().mapToObj(i -> CODEC.toJson(record)))
        .containsOnly(JSON);
  }

  @Test
  void aFaultNamesItsFieldAndByte() throws IOException {
    byte[] record = record();
    assertThatThrownBy(() -> CODEC.validate(Arrays.copyOf(record, record.length - 1)))
        .isInstanceOf(FerrowException.class)
        .hasMessageStartingWith("field `名😀`[1], byte 17: the input ends too soon");
    assertThatThrownBy(() -> CODEC.toJson(Arrays.copyOf(record, record.length + 2)))
        .hasMessageStartingWith("byte 18: 2 bytes are left over");
    assertThatThrownBy(() -> CODEC.fromJson("{\"ID\": 7}"))
        .hasMessage("field ID: the type has no such field; it has id, `名😀`");
    assertThatThrownBy(() -> RustCodec.of("Row(id: Lung)"))
        .isInstanceOf(FerrowException.class)
        .hasMessageContaining("Row(id: Lung)", "^");
  }

  @Test
  void anExplanationPutsEachByteBesideItsField() throws IOException {
    assertThat(CODEC.explain(record()))
        .isEqualTo(
            """
            byte  hex               field      type     meaning
            0     00                (record)   Row      mask
            0       00......                            kind +I
            0       ..0.....        id         Integer  present
            0       ...0....        `名😀`     List     present
            1     00000007          id         Integer  7
            5     00000002          `名😀`     List     count 2
            9     0400bdb00380bc03  `名😀`[0]  String   "\\u0000😀"
            17    00                `名😀`[1]  String   null
            """);
    assertThat(CODEC.explain(HEX.parseHex("000000000740000000")))
        .contains(
            "Integer  7\n5     40000000", "^^", "fails here\nerror: field `名😀`, byte 5: a length");
  }

  @Test
  void aRecordPastTheLimitIsRefused() throws IOException {
    byte[] record = record();
    assertThat(CODEC.withMaxRecordBytes(18).toJson(record)).isEqualTo(JSON);
    RustCodec strict = CODEC.withMaxRecordBytes(17);
    assertThatThrownBy(() -> strict.validate(record)).hasMessageContaining("limit of 17 bytes");
    assertThatThrownBy(() -> strict.fromJson(JSON)).hasMessageContaining("limit of 17 bytes");
  }

  @Test
  void typesNestAHundredDeepAndNoDeeper() throws IOException {
    TypeInformation<?> type = Types.PRIMITIVE_ARRAY(Types.INT);
    Object value = new int[] {1};
    for (int depth = 0; depth < 100; depth++) {
      type = Types.MAP(Types.INT, type);
      value = Collections.singletonMap(depth, value);
    }
    Bytes.assertRustAgrees(type, value, Bytes.ofFlink(type, value));
    TypeInformation<?> deeper = Types.LIST(type);
    assertThatThrownBy(() -> RustCodec.of(deeper)).hasMessageContaining("more than 100 deep");
  }
}
