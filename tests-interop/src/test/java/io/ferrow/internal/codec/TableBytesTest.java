package io.ferrow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.RustCodec;
import io.ferrow.testing.Bytes;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Rust codec's Table layout against Flink's serializers. */
@Tag("portable")
class TableBytesTest {
  @Test
  void seededRandomRowsAgainstRowDataSerializer() throws IOException {
    for (int seed = 0; seed < 2000; seed++) {
      RandomTable random = new RandomTable(seed);
      DataType type = random.row(3);
      DataStructureConverter<Object, Object> converter = DataStructureConverters.getConverter(type);
      converter.open(getClass().getClassLoader());
      // One serializer for all, as in a job, where it reuses its buffers.
      RowDataSerializer flink = new RowDataSerializer((RowType) type.getLogicalType());
      for (int i = 0; i < 3; i++) {
        RowData row = (RowData) converter.toInternal(random.value(type));
        DataOutputSerializer out = new DataOutputSerializer(64);
        flink.serialize(row, out);
        Bytes.assertRustAgrees(
            InternalTypeInfo.of(type.getLogicalType()), row, out.getCopyOfBuffer());
      }
    }
  }

  @Test
  void seededRandomValuesAloneAndInsideAJavaType() throws IOException {
    for (int seed = 0; seed < 1000; seed++) {
      RandomTable random = new RandomTable(seed);
      DataType sql = random.type(2);
      TypeInformation<?> alone = ExternalTypeInfo.of(sql);
      TypeInformation<?> inside = Types.ROW(alone, Types.STRING);
      Object value = random.value(sql);
      Bytes.assertRustAgrees(alone, value, Bytes.ofFlink(alone, value));
      Bytes.assertRustAgrees(inside, Row.of(value, "é"), Bytes.ofFlink(inside, Row.of(value, "é")));
      assertThat(RustCodec.of(inside.toString()).typeText())
          .isEqualTo(RustCodec.of(inside).typeText());
    }
  }

  @Test
  void everyTextThatFlinkPrintsForARowMeansItsType() {
    for (int seed = 0; seed < 500; seed++) {
      DataType type = new RandomTable(seed).row(3).notNull();
      ResolvedSchema schema =
          ResolvedSchema.physical(DataType.getFieldNames(type), DataType.getFieldDataTypes(type));
      String expected = RustCodec.of(ExternalTypeInfo.of(type)).typeText();
      for (Object text :
          List.of(
              type,
              type.getLogicalType().asSerializableString(),
              ExternalTypeInfo.of(type),
              InternalTypeInfo.of(type.getLogicalType()),
              schema)) {
        assertThat(RustCodec.of(text.toString()).typeText()).as("%s", text).isEqualTo(expected);
      }
    }
  }

  @Test
  void aWideDecimalKeyHasThePaddingThatFlinkHashes() throws IOException {
    TypeInformation<Row> key = ExternalTypeInfo.of(DataTypes.ROW(DataTypes.DECIMAL(30, 4)));
    assertThat(RustCodec.of(key).fromJson("{\"f0\": \"2.5\"}"))
        .isEqualTo(Bytes.ofFlink(key, Row.of(new BigDecimal("2.5"))));
  }

  @Test
  void theRoomThatGeneratedCodeLeavesBehindANullIsRead() throws IOException {
    BinaryRowData row = new BinaryRowData(3);
    BinaryRowWriter writer = new BinaryRowWriter(row);
    writer.writeDecimal(0, null, 30);
    writer.writeTimestamp(1, null, 9);
    writer.writeBinary(2, new byte[9]);
    writer.complete();
    DataType sql =
        DataTypes.ROW(DataTypes.DECIMAL(30, 4), DataTypes.TIMESTAMP(9), DataTypes.BYTES());
    TypeInformation<?> type = InternalTypeInfo.of(sql.getLogicalType());
    assertThat(RustCodec.of(type).toJson(Bytes.ofFlink(type, row)))
        .isEqualTo("{\"f0\":null,\"f1\":null,\"f2\":\"AAAAAAAAAAAA\"}");
  }
}
