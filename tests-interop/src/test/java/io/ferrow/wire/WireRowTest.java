package io.ferrow.wire;

import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;
import io.ferrow.WireRow;
import io.ferrow.WireRowSchema;
import io.ferrow.WireRowType;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.codec.RandomData;
import io.ferrow.testing.AvroLike;
import io.ferrow.testing.Bytes;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.serialization.TypeInformationSerializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A wire row by itself, against Flink's schema for messages. */
@Tag("portable")
class WireRowTest {
  private static final WireRowType TYPE = WireRowType.of(ORDER);
  private static final Row ANN = Row.ofKind(RowKind.UPDATE_AFTER, 7L, "ann", 1.5, 2, null);

  private static TypeInformationSerializationSchema<Row> flinks(TypeInformation<Row> type) {
    return new TypeInformationSerializationSchema<>(type, new Codecs().serializer(type));
  }

  private static TypeInformation<Row> randomType(RandomData random) {
    return row("a", random.type(2), "b", random.type(0), "c", random.type(2));
  }

  /** Its bytes, in order of value if they depend on the order of a map or a set. */
  private static byte[] comparable(TypeInformation<Row> type, Row row) throws IOException {
    byte[] bytes = Bytes.ofFlink(type, row);
    if (type.toString().matches("(?s).*(Map|[Ss]et)<.*")) {
      Arrays.sort(bytes);
    }
    return bytes;
  }

  @Test
  void seededRandomTypesHaveFlinksMessages() throws Exception {
    for (int seed = 0; seed < 500; seed++) {
      RandomData random = new RandomData(seed);
      TypeInformation<Row> type = randomType(random);
      WireRowSchema schema = InstantiationUtil.clone(new WireRowSchema(WireRowType.of(type)));
      Row row = (Row) random.value(type);
      byte[] message = flinks(type).serialize(row);

      WireRow wire = schema.deserialize(message);
      assertThat(schema.serialize(wire)).isEqualTo(message);
      assertThat(WireRowType.of(type).fromRow(row)).isEqualTo(wire).hasSameHashCodeAs(wire);
      Row fields =
          Row.ofKind(
              wire.getKind(),
              wire.<Object>getField("a"),
              wire.<Object>getField("b"),
              wire.<Object>getField("c"));
      assertThat(comparable(type, fields))
          .as("%s", type)
          .isEqualTo(comparable(type, row))
          .isEqualTo(comparable(type, wire.toRow()));
    }
  }

  @Test
  void damagedBytesAreRefusedOrReadAsFlinkReadsThem() throws Exception {
    int accepted = 0;
    int refused = 0;
    for (int seed = 0; seed < 400; seed++) {
      RandomData data = new RandomData(seed);
      TypeInformation<Row> type = randomType(data);
      WireRowType wireType = WireRowType.of(type);
      byte[] whole = Bytes.ofFlink(type, data.value(type));
      Random random = new Random(seed);
      for (int i = 0; i < 25; i++) {
        byte[] damaged = Arrays.copyOf(whole, i == 0 ? whole.length - 1 : whole.length);
        if (i > 0) {
          damaged[random.nextInt(whole.length)] =
              (byte) List.of(0, 1, 4, 0x7f, 0x80, 0xff).get(i % 6).intValue();
        }
        WireRow wire;
        try {
          wire = wireType.fromBytes(damaged);
        } catch (FerrowException e) {
          refused++;
          continue;
        }
        accepted++;
        DataInputDeserializer in = new DataInputDeserializer(damaged);
        Row expected = new Codecs().<Row>serializer(type).deserialize(in);
        assertThat(in.available()).isZero();
        assertThat(comparable(type, wire.toRow()))
            .as("%s", type)
            .isEqualTo(comparable(type, expected));
      }
    }
    assertThat(List.of(accepted, refused)).allMatch(count -> count > 1000);
  }

  @Test
  void aRefusalNamesTheFieldAndTheByte() {
    byte[] message = flinks(ORDER).serialize(ANN);
    assertThatThrownBy(() -> TYPE.fromBytes(Arrays.copyOf(message, 15)))
        .isInstanceOf(FerrowException.class)
        .hasMessageContainingAll("15 bytes", "field amount", "byte 13", "ferrow doctor");
    assertThatThrownBy(() -> TYPE.fromBytes(Arrays.copyOf(message, message.length + 2)))
        .hasMessageContaining("2 bytes are left over");
    assertThatThrownBy(() -> TYPE.fromBytes(new byte[0])).isInstanceOf(FerrowException.class);
    for (var huge :
        List.of(Types.BIG_INT, Types.LIST(Types.INT), Types.PRIMITIVE_ARRAY(Types.LONG))) {
      WireRowType type = WireRowType.of(row("it", huge));
      assertThatThrownBy(() -> type.fromBytes(Bytes.HEX.parseHex("007ffffff000")))
          .hasMessageContaining("field it");
    }
  }

  public record Quantity(int n) {
    public Quantity {
      Objects.checkIndex(n, 100);
    }
  }

  @Test
  void bytesThatARecordsConstructorRefusesAreRefused() {
    WireRowType type = WireRowType.of(row("it", Types.POJO(Quantity.class)));
    byte[] message = flinks(type.rowType()).serialize(Row.of(new Quantity(99)));
    assertThat(type.fromBytes(message).<Quantity>getField("it").n).isEqualTo(99);
    message[message.length - 1]++;
    assertThatThrownBy(() -> type.fromBytes(message))
        .isInstanceOf(FerrowException.class)
        .hasMessageContaining("byte 7");
  }

  @Test
  void itOwnsItsBytes() {
    WireRowSchema schema = new WireRowSchema(TYPE);
    byte[] message = flinks(ORDER).serialize(ANN);
    WireRow wire = schema.deserialize(message);
    List.of(message, wire.toBytes(), schema.serialize(wire))
        .forEach(it -> Arrays.fill(it, (byte) 0));
    assertThat(wire).hasToString("+U[7, ann, 1.5, 2, null]");
    assertThat(wire.toRow().getField("user")).isEqualTo("ann");
  }

  @Test
  void aTombstoneFailsAsWithFlinksSchemaUnlessItIsToBeSkipped() throws Exception {
    TypeInformation<Row> type = row("id", Types.INT);
    var flinks =
        new TypeInformationSerializationSchema<>(
            type, type.createSerializer(new SerializerConfigImpl()));
    assertThatThrownBy(() -> flinks.deserialize(null)).isInstanceOf(NullPointerException.class);

    WireRowSchema schema = new WireRowSchema(WireRowType.of(type));
    List<WireRow> rows = new ArrayList<>();
    assertThatThrownBy(() -> schema.deserialize(null, new ListCollector<>(rows)))
        .isInstanceOf(FerrowException.class)
        .hasMessageContainingAll("tombstone", "skippingTombstones()");
    WireRowSchema skipping = InstantiationUtil.clone(schema.skippingTombstones());
    skipping.deserialize(null, new ListCollector<>(rows));
    skipping.deserialize(flinks.serialize(Row.of(7)), new ListCollector<>(rows));
    assertThat(rows).map(row -> row.getField("id")).containsExactly(7);
  }

  @Test
  void anyThreadMayWriteAndRead() {
    WireRowType type = WireRowType.of(row("at", Types.INSTANT));
    assertThat(
            IntStream.range(0, 50_000)
                .parallel()
                .mapToObj(Instant::ofEpochSecond)
                .allMatch(at -> at.equals(type.fromRow(Row.of(at)).getField("at"))))
        .isTrue();
  }

  @Test
  void namesArePartOfTheType() {
    WireRowType route = WireRowType.of(row("from", Types.STRING, "to", Types.STRING));
    WireRowType swapped = WireRowType.of(row("to", Types.STRING, "from", Types.STRING));
    WireRow wire = route.fromRow(Row.of("a", "b"));
    assertThat(route).isNotEqualTo(swapped);
    assertThat(wire).isNotEqualTo(swapped.fromRow(Row.of("a", "b")));
    assertThatThrownBy(() -> new WireRowSchema(swapped).serialize(wire))
        .hasMessageContaining("is a WireRow(from: String, to: String), where a WireRow(to:");
    assertThatThrownBy(() -> swapped.fromRow(wire.toRow())).hasMessageContaining("own fields are");
    assertThatThrownBy(() -> wire.getField("too")).hasMessageContaining("It has [from, to]");
    assertThatThrownBy(() -> route.fromRow(Row.of("a", 1))).hasMessageContaining("field to");
  }

  @Test
  void whatOnlyJavaCanReadIsRefused() {
    assertThatThrownBy(
            () -> WireRowType.of(row("a", Types.LIST(row("id", Types.GENERIC(UUID.class))))))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContaining("field a.id, which is Kryo for java.util.UUID");
    for (var field : List.of(new AvroLike(), ExternalTypeInfo.of(DataTypes.DECIMAL(9, 2)))) {
      assertThatThrownBy(() -> WireRowType.of(row("it", field))).hasMessageContaining("field it");
    }
    assertThatThrownBy(() -> WireRowType.of(Types.GENERIC(Row.class)))
        .hasMessageContaining("ROW_NAMED");
  }
}
