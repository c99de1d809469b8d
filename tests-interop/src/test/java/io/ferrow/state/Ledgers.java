package io.ferrow.state;

import static io.ferrow.testing.Fixtures.row;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ferrow.RustFunction;
import io.ferrow.testing.Fixtures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** The fixture {@code ledger}, and a Java function that describes the same state. */
final class Ledgers {
  static final TypeInformation<Tuple2<String, Integer>> INPUT =
      Types.TUPLE(Types.STRING, Types.INT);
  static final TypeInformation<Row> PAYMENT = payment("payer", "payee");
  static final TypeInformation<Row> SWAPPED = payment("payee", "payer");
  static final List<String> KEYS = List.of("alice", "bob", "张三", "emoji😀");

  /** Has a key's state described and not changed. */
  static final int LOOK = -1;

  private Ledgers() {}

  private static TypeInformation<Row> payment(String first, String second) {
    return row(
        first, Types.STRING, second, Types.STRING, "cents", Types.LONG, "note", Types.STRING);
  }

  @SuppressWarnings("unchecked")
  private static TypeInformation<Object> profile() {
    try {
      return (TypeInformation<Object>) Types.POJO(Class.forName("StateJob$Profile"));
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  static KeyedStream<Tuple2<String, Integer>, String> input() {
    return KeyedHarness.keyed(INPUT, pair -> pair.f0, Types.STRING);
  }

  static RustFunction rust() {
    return Fixtures.function("ledger").withState("last", PAYMENT).withState("profile", profile());
  }

  static DataStream<String> java(
      KeyedStream<Tuple2<String, Integer>, String> input, TypeInformation<Row> payment) {
    return input.process(new Twin(payment), Types.STRING);
  }

  private static final class Twin
      extends KeyedProcessFunction<String, Tuple2<String, Integer>, String> {
    private static final long serialVersionUID = 1L;

    private final TypeInformation<Row> payment;
    private transient ValueState<Row> last;
    private transient MapState<String, Long> counts;
    private transient MapState<Integer, String> tags;
    private transient ListState<Tuple2<String, Integer>> history;
    private transient ValueState<Object> profile;

    Twin(TypeInformation<Row> payment) {
      this.payment = payment;
    }

    @Override
    public void open(OpenContext unused) {
      var context = getRuntimeContext();
      last = context.getState(new ValueStateDescriptor<>("last", payment));
      counts = context.getMapState(new MapStateDescriptor<>("counts", Types.STRING, Types.LONG));
      tags = context.getMapState(new MapStateDescriptor<>("tags", Types.INT, Types.STRING));
      history = context.getListState(new ListStateDescriptor<>("history", INPUT));
      profile = context.getState(new ValueStateDescriptor<>("profile", profile()));
    }

    @Override
    public void processElement(Tuple2<String, Integer> pair, Context ctx, Collector<String> out)
        throws Exception {
      Map<String, Object> fields = new LinkedHashMap<>();
      for (String name : ((RowTypeInfo) payment).getFieldNames()) {
        fields.put(name, last.value().getField(fields.size()));
      }
      List<Object> items = new ArrayList<>();
      history.get().forEach(item -> items.add(List.of(item.f0, item.f1)));
      Map<String, Object> description =
          Map.of(
              "key",
              pair.f0,
              "last",
              fields,
              "counts",
              copy(counts),
              "tags",
              copy(tags),
              "history",
              items,
              "profile",
              profile.value());
      out.collect(new ObjectMapper().writeValueAsString(description));
    }

    @Override
    public void onTimer(long time, OnTimerContext ctx, Collector<String> out) throws Exception {
      out.collect(new ObjectMapper().writeValueAsString(List.of(ctx.getCurrentKey(), time)));
    }

    private static <K, V> Map<K, V> copy(MapState<K, V> state) throws Exception {
      Map<K, V> map = new LinkedHashMap<>();
      state.entries().forEach(entry -> map.put(entry.getKey(), entry.getValue()));
      return map;
    }
  }
}
