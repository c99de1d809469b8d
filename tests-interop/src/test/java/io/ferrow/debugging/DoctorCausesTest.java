package io.ferrow.debugging;

import static io.ferrow.testing.Bytes.HEX;
import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.internal.codec.Codecs;
import io.ferrow.testing.Samples.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.api.java.typeutils.runtime.RowSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamElementSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Doctor on each other way in which Flink writes the same fields. */
@Tag("portable")
class DoctorCausesTest {
  private static final TypeInformation<Row> TABLE_ORDER =
      ExternalTypeInfo.of(
          DataTypes.ROW(
              DataTypes.FIELD("id", DataTypes.BIGINT()),
              DataTypes.FIELD("user", DataTypes.STRING()),
              DataTypes.FIELD("amount", DataTypes.DOUBLE()),
              DataTypes.FIELD("qty", DataTypes.INT()),
              DataTypes.FIELD("note", DataTypes.STRING())));

  private static Row order(int i) {
    return Row.of(1000L + i, "user-" + i * i, 2.5 * i, i % 4, i % 3 == 0 ? null : "gift");
  }

  private static TypeSerializer<Object> serializer(TypeInformation<?> type) {
    return new Codecs().serializer(type);
  }

  @SuppressWarnings("unchecked")
  private static List<byte[]> written(TypeSerializer<?> serializer, IntFunction<Object> values)
      throws IOException {
    List<byte[]> records = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      DataOutputSerializer out = new DataOutputSerializer(64);
      ((TypeSerializer<Object>) serializer).serialize(values.apply(i), out);
      records.add(out.getCopyOfBuffer());
    }
    return records;
  }

  /** The answer is the same for lines of hex and for records back to back. */
  private static void assertFinds(
      TypeInformation<?> believed, List<byte[]> records, String cause, String type)
      throws Exception {
    for (boolean isRaw : new boolean[] {false, true}) {
      Diagnosis found = Diagnosis.of("cause", Diagnosis.text(believed), records, isRaw);
      assertThat(found.cause()).as(HEX.formatHex(records.get(0))).startsWith(cause);
      assertThat(found.type()).contains(type);
      assertThat(found.fits()).isFalse();
    }
  }

  @Test
  void legacyMask() throws Exception {
    TypeSerializer<?>[] fields =
        Arrays.stream(((RowTypeInfo) ORDER).getFieldTypes())
            .map(type -> serializer(type))
            .toArray(TypeSerializer<?>[]::new);
    List<byte[]> records = written(new RowSerializer(fields, null, false), i -> order(i));
    assertFinds(ORDER, records, "legacy mask", "LegacyRow(id: Long");
  }

  @Test
  void oneLayoutForTheOther() throws Exception {
    List<byte[]> fromTable = written(serializer(TABLE_ORDER), i -> order(i));
    assertFinds(ORDER, fromTable, "Table layout", "BIGINT, `user` STRING");
    List<byte[]> fromStream = written(serializer(ORDER), i -> order(i));
    assertFinds(TABLE_ORDER, fromStream, "DataStream layout", ORDER.toString());
  }

  @Test
  void streamElementsWithAndWithoutTimesAndWatermarks() throws Exception {
    TypeSerializer<?> elements = new StreamElementSerializer<>(serializer(ORDER));
    List<IntFunction<Object>> streams =
        List.of(
            i -> new StreamRecord<>(order(i)),
            i -> new StreamRecord<>(order(i), 1_700_000_000_000L + i),
            i -> i % 5 == 0 ? new Watermark(i) : new StreamRecord<>(order(i), i));
    for (IntFunction<Object> stream : streams) {
      assertFinds(ORDER, written(elements, stream), "stream-element framing", ORDER.toString());
    }
  }

  @Test
  void aPojoForARow() throws Exception {
    List<byte[]> records = written(serializer(Types.POJO(Span.class)), i -> new Span(i, "a" + i));
    TypeInformation<?> believed = row("start", Types.LONG, "label", Types.STRING);
    assertFinds(believed, records, "Row against POJO", "[label: String, start: Long]");
  }

  @Test
  void kryoForTheRecordOrAField() throws Exception {
    List<byte[]> whole = written(serializer(Types.GENERIC(Row.class)), i -> order(i));
    assertFinds(ORDER, whole, "Kryo: Flink fell back to Kryo for the record", "GenericType<");

    TypeInformation<?> writer = row("n", Types.INT, "key", Types.GENERIC(Object.class));
    List<byte[]> inField =
        written(serializer(writer), i -> Row.of(i, UUID.nameUUIDFromBytes(new byte[] {(byte) i})));
    TypeInformation<?> believed = row("n", Types.INT, "key", Types.STRING);
    assertFinds(believed, inField, "Kryo: Flink fell back to Kryo for key", "key: GenericType<");
    assertFinds(writer, inField, "Kryo: Flink fell back to Kryo for key", "key: GenericType<");
  }

  @Test
  void aLongAndADoubleInEachOthersPlace() throws Exception {
    TypeInformation<?> believed =
        row(
            "amount",
            Types.DOUBLE,
            "user",
            Types.STRING,
            "id",
            Types.LONG,
            "qty",
            Types.INT,
            "note",
            Types.STRING);
    List<byte[]> records = written(serializer(ORDER), i -> order(i));
    assertFinds(believed, records, "swapped: amount and id", ORDER.toString());
  }

  @Test
  void aMistakeInsideAListOfRows() throws Exception {
    TypeInformation<?> item = row("sku", Types.STRING, "qty", Types.INT);
    TypeInformation<?> writer = row("id", Types.INT, "items", Types.LIST(item));
    TypeInformation<?> believed =
        row("id", Types.INT, "items", Types.LIST(row("qty", Types.INT, "sku", Types.STRING)));
    List<byte[]> records = written(serializer(writer), i -> Row.of(i, List.of(Row.of("x" + i, i))));
    assertFinds(believed, records, "swapped: items[].qty and items[].sku", writer.toString());
  }
}
