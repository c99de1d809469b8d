package io.ferrow.bench;

import static org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

import io.ferrow.WireRow;
import io.ferrow.WireRowSchema;
import io.ferrow.WireRowType;
import io.ferrow.WireRows;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.serialization.TypeInformationSerializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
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
    TypeInformationSerializationSchema<Row> in = flinkSchema(type);
    TypeInformationSerializationSchema<Row> out = flinkSchema(PRICED);
    DataStream<Order> orders = messages.map(it -> Order.of(in.deserialize(it)), Order.TYPE);
    return (isKeyed ? orders.keyBy(order -> order.user, Types.STRING) : orders)
        .map(order -> out.serialize(order.priced()), BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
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

  /** What the light work reads. */
  public static final class Order {
    static final TypeInformation<Order> TYPE = Types.POJO(Order.class);

    public long id;
    public String user;
    public double amount;
    public int qty;

    static Order of(Row event) {
      Order order = new Order();
      order.id = event.getFieldAs(0);
      order.user = event.getFieldAs(1);
      order.amount = event.getFieldAs(3);
      order.qty = event.getFieldAs(4);
      return order;
    }

    Row priced() {
      return Row.of(id, user.toUpperCase(Locale.ROOT), amount * qty);
    }
  }
}
