package io.ferrow;

import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.internal.codec.Codecs;
import io.ferrow.testing.AvroLike;
import io.ferrow.testing.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.IntValue;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The golden-test kit. */
class GoldenTest {
  private static final TypeInformation<Row> HOP = row("src", Types.STRING, "dst", Types.STRING);
  private static final List<Row> HOPS = List.of(Row.of("a", "é"), Row.of(null, "c"));
  private static final String TEXT =
      """
      {"ferrow_golden":1,"type":"Row(src: String, dst: String)"}
      {"hex":"00026102e901","value":{"src":"a","dst":"é"}}
      {"hex":"200263","value":{"src":null,"dst":"c"}}
      """;

  private Path file;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    file = folder.resolve("golden/hop.jsonl");
    Golden.write(file, HOP, HOPS);
  }

  @Test
  void theFormatIsFixedAndSurvivesWindows() throws IOException {
    assertThat(Files.readString(file)).isEqualTo(TEXT);
    Files.writeString(file, "\uFEFF" + TEXT.replace("\n", "\r\n") + "\r\n");
    Golden.assertUnchanged(file, HOP, HOPS);
  }

  @Test
  void aChangeIsShownEvenIfFlinkFindsTheTypesEqual() throws IOException {
    TypeInformation<Row> swapped = row("dst", Types.STRING, "src", Types.STRING);
    assertThatThrownBy(() -> Golden.assertUnchanged(file, swapped, HOPS))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("differs in its type", "Row(dst: String, src: String)");
    assertThatThrownBy(() -> Golden.assertUnchanged(file, HOP, HOPS.subList(0, 1)))
        .hasMessageContaining("sample 2", "Flink writes: nothing");
    Files.writeString(file, TEXT.replace("200263", "200264"));
    assertThatThrownBy(() -> Golden.assertUnchanged(file, HOP, HOPS))
        .hasMessageContaining("sample 2", "200263");
    assertThatThrownBy(() -> Golden.assertUnchanged(file.resolveSibling("none"), HOP, HOPS))
        .hasMessageContaining("There is no golden file");
  }

  @Test
  void aBadSampleIsNamedAndTheFileIsKept() throws IOException {
    assertThatThrownBy(() -> Golden.write(file, HOP, List.of(Row.of("a", "b"), Row.of("a", 1))))
        .hasMessageContaining("Sample 2", "field dst", "java.lang.Integer");
    assertThatThrownBy(() -> Golden.write(file, Types.GENERIC(UUID.class), List.of(new UUID(0, 0))))
        .hasMessageContaining("only Java can read");
    assertThatThrownBy(() -> Golden.write(file, HOP, List.of())).hasMessageContaining("one sample");
    assertThat(Files.readString(file)).isEqualTo(TEXT);
  }

  @Test
  void aPartWithItsOwnSerializerIsNamedAsSuchAndMayOnlyBeNull() throws IOException {
    DataType bits =
        DataTypes.RAW(BitSet.class, new Codecs().serializer(Types.GENERIC(BitSet.class)));
    Map<TypeInformation<?>, Object> values =
        Map.of(
            new AvroLike(),
            new AvroLike.Tally(),
            ExternalTypeInfo.of(bits),
            new BitSet(),
            Types.VALUE(IntValue.class),
            new IntValue(1));
    for (TypeInformation<?> own : values.keySet()) {
      TypeInformation<Row> type = row("id", Types.INT, "own", own);
      String text = "Row(id: Integer, own: CustomType<" + own.getTypeClass().getName() + ">)";
      Golden.write(file, type, List.of(Row.of(7, null)));
      assertThat(Files.readString(file)).contains(text);
      assertThat(RustCodec.of(text).toJson(Bytes.ofFlink(type, Row.of(7, null))))
          .isEqualTo("{\"id\":7,\"own\":null}");
      assertThatThrownBy(() -> Golden.write(file, type, List.of(Row.of(7, values.get(own)))))
          .hasMessageContaining("only Java can read");
    }
    assertThatThrownBy(() -> RustCodec.of(new AvroLike()).fromJson("{\"n\": 1}"))
        .hasMessageContaining("CustomType");
  }

  @Test
  void aFloatHasTheSameDigitsOnEveryJdk() throws IOException {
    Golden.write(
        file,
        Types.TUPLE(Types.FLOAT, Types.DOUBLE),
        List.of(Tuple2.of(123456789f, 2e23), Tuple2.of(-0f, 100d), Tuple2.of(0.1f, 1e-9)));
    assertThat(Files.readString(file))
        .contains("[123456790.0,2E+23]", "[-0.0,100.0]", "[0.1,1E-9]");
  }

  @Test
  void aFunctionIsCheckedWithItsOptionsAndNoJob() {
    Golden.assertFits(function("price"), ORDER);
    assertThatThrownBy(() -> Golden.assertFits(function("price"), HOP))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("does not fit its input stream", "has no field amount");
    assertThatThrownBy(() -> Golden.assertFits(function("price").returning(HOP), ORDER))
        .hasMessageContaining("does not fit its output type");
  }
}
