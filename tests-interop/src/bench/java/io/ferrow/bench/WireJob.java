package io.ferrow.bench;

import static org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

import io.ferrow.WireRow;
import io.ferrow.WireRowSchema;
import io.ferrow.WireRowType;
import io.ferrow.WireRows;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.serialization.TypeInformationSerializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;

/** The light work, from messages in the bytes of Flink's RowSerializer to others. */
final class WireJob implements Job {
  private static final TypeInformation<Row> PRICED =
      Types.ROW_NAMED(new String[] {"id", "user", "total"}, Types.LONG, Types.STRING, Types.DOUBLE);

  private final int[] positions;
  private final boolean isKeyed;

  /** Past the events' own fields, those come again with a number after their names. */
  WireJob(int fields, boolean isKeyed) {
    positions = IntStream.range(0, fields).map(i -> i % Events.FIELDS).toArray();
    this.isKeyed = isKeyed;
  }

  @Override
  public DataStream<byte[]> build(Side side, Feed feed) {
    TypeInformation<Row> type = type();
    byte[][] pass =
        Stream.of(Events.generate(false))
            .map(row -> Row.project(row, positions))
            .map(flinkSchema(type)::serialize)
            .toArray(byte[][]::new);
    DataStream<byte[]> messages = feed.repeating(BYTE_PRIMITIVE_ARRAY_TYPE_INFO, pass);
    return side == Side.JAVA ? inJava(messages, type) : inRust(side, messages, type);
  }

  private TypeInformation<Row> type() {
    RowTypeInfo plain = (RowTypeInfo) Events.TYPE;
    String[] names = new String[positions.length];
    Arrays.setAll(names, i -> plain.getFieldNames()[positions[i]] + (i < Events.FIELDS ? "" : i));
    TypeInformation<?>[] types = new TypeInformation<?>[positions.length];
    Arrays.setAll(types, i -> plain.getTypeAt(positions[i]));
    return Types.ROW_NAMED(names, types);
  }

  /** Only the fields that it needs are shuffled. */
  private DataStream<byte[]> inJava(DataStream<byte[]> messages, TypeInformation<Row> type) {
    DataStream<Order> orders = messages.map(new Reader(type), Types.POJO(Order.class));
    return (isKeyed ? orders.keyBy(order -> order.user, Types.STRING) : orders)
        .map(new Pricer(), BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
  }

  private DataStream<byte[]> inRust(
      Side side, DataStream<byte[]> messages, TypeInformation<Row> rowType) {
    WireRowType type = WireRowType.of(rowType);
    DataStream<WireRow> rows = messages.map(new WireRowSchema(type)::deserialize, type);
    DataStream<WireRow> priced =
        side.function("light").applyTo(isKeyed ? WireRows.keyBy(rows, "user") : rows);
    WireRowSchema out = new WireRowSchema(WireRows.typeOf(priced));
    return priced.map(out::serialize, BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
  }

  private static TypeInformationSerializationSchema<Row> flinkSchema(TypeInformation<Row> type) {
    return new TypeInformationSerializationSchema<>(
        type, type.createSerializer(new SerializerConfigImpl()));
  }

  /** Flink's serializer reads every field, into one Row that is reused. */
  private static final class Reader implements MapFunction<byte[], Order> {
    private static final long serialVersionUID = 1L;

    private final TypeSerializer<Row> serializer;
    private final DataInputDeserializer in = new DataInputDeserializer();
    private final Row event;

    Reader(TypeInformation<Row> type) {
      serializer = type.createSerializer(new SerializerConfigImpl());
      event = new Row(type.getArity());
    }

    @Override
    public Order map(byte[] message) throws IOException {
      in.setBuffer(message);
      serializer.deserialize(event, in);
      Order order = new Order();
      order.id = event.getFieldAs(0);
      order.user = event.getFieldAs(1);
      order.amount = event.getFieldAs(3);
      order.qty = event.getFieldAs(4);
      return order;
    }
  }

  private static final class Pricer implements MapFunction<Order, byte[]> {
    private static final long serialVersionUID = 1L;

    private final TypeInformationSerializationSchema<Row> schema = flinkSchema(PRICED);
    private final Row priced = new Row(3);

    @Override
    public byte[] map(Order order) {
      priced.setField(0, order.id);
      priced.setField(1, order.user.toUpperCase(Locale.ROOT));
      priced.setField(2, order.amount * order.qty);
      return schema.serialize(priced);
    }
  }

  /** What the light work reads. */
  public static final class Order {
    public long id;
    public String user;
    public double amount;
    public int qty;
  }
}
