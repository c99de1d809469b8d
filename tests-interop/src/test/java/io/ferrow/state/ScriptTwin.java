package io.ferrow.state;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.AggregatingState;
import org.apache.flink.api.common.state.AggregatingStateDescriptor;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ReducingState;
import org.apache.flink.api.common.state.ReducingStateDescriptor;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * The fixture {@code script}, a record at a time on Flink's own state and timers. It skips a step
 * that is to fail.
 */
class ScriptTwin extends KeyedProcessFunction<Integer, Row, String> {
  static final OutputTag<String> ASIDE = new OutputTag<>("aside", Types.STRING);
  static final Duration TTL = Duration.ofMillis(50);
  static final int STRIDE = 100;

  private static final long serialVersionUID = 1L;

  private record States(
      ValueState<Integer> value, ListState<Integer> list, MapState<Integer, String> map) {}

  private final boolean hasTtl;
  private transient ReducingState<String> joined;
  private transient AggregatingState<Integer, Long> mean;
  private transient States plain;
  private transient States fresh;

  /** Takes whether the plain states have a TTL, as the refreshing ones always do. */
  ScriptTwin(boolean hasTtl) {
    this.hasTtl = hasTtl;
  }

  boolean refreshes() {
    return true;
  }

  /** All of the current key's state. */
  final String describe() throws Exception {
    List<Object> all = new ArrayList<>();
    for (States states : List.of(plain, fresh)) {
      all.addAll(Arrays.asList(states.value.value(), all(states.list), entries(states.map)));
    }
    return all + " " + joined.get() + " " + mean.get();
  }

  @Override
  public void open(OpenContext context) {
    StateTtlConfig onWrite = StateTtlConfig.newBuilder(TTL).build();
    plain = states("value", "list", "map", hasTtl ? onWrite : StateTtlConfig.DISABLED);
    StateTtlConfig onRead = StateTtlConfig.newBuilder(TTL).updateTtlOnReadAndWrite().build();
    fresh = states("freshValue", "freshList", "freshMap", refreshes() ? onRead : onWrite);
    StateTtlConfig ttl = hasTtl ? onWrite : StateTtlConfig.DISABLED;
    var reducing =
        new ReducingStateDescriptor<String>("joined", (a, b) -> a + "+" + b, Types.STRING);
    joined = getRuntimeContext().getReducingState(with(ttl, reducing));
    var aggregating =
        new AggregatingStateDescriptor<>("mean", new Mean(), Types.TUPLE(Types.INT, Types.LONG));
    mean = getRuntimeContext().getAggregatingState(with(ttl, aggregating));
  }

  private States states(String value, String list, String map, StateTtlConfig ttl) {
    var context = getRuntimeContext();
    return new States(
        context.getState(with(ttl, new ValueStateDescriptor<>(value, Types.INT))),
        context.getListState(with(ttl, new ListStateDescriptor<>(list, Types.INT))),
        context.getMapState(with(ttl, new MapStateDescriptor<>(map, Types.INT, Types.STRING))));
  }

  private static <D extends StateDescriptor<?, ?>> D with(StateTtlConfig ttl, D descriptor) {
    if (ttl.isEnabled()) {
      descriptor.enableTimeToLive(ttl);
    }
    return descriptor;
  }

  @Override
  public void processElement(Row step, Context ctx, Collector<String> out) throws Exception {
    String verb = step.getFieldAs(1);
    States states = step.<Boolean>getFieldAs(2) ? fresh : plain;
    int number = step.getFieldAs(3);
    long time = step.getFieldAs(4);
    String seen = onValue(verb, states.value, number);
    seen = seen != null ? seen : onList(verb, states.list, number);
    seen = seen != null ? seen : onMap(verb, states.map, number, time);
    if (seen != null) {
      say(ctx, verb, seen, out);
    }
    TimerService timers = ctx.timerService();
    switch (verb) {
      case "setTimer" -> timers.registerEventTimeTimer(time);
      case "deleteTimer" -> timers.deleteEventTimeTimer(time);
      case "setAlarm" -> timers.registerProcessingTimeTimer(time);
      case "deleteAlarm" -> timers.deleteProcessingTimeTimer(time);
      case "join" -> joined.add(String.valueOf(number));
      case "joined" -> {
        say(ctx, verb, String.valueOf(joined.get()), out);
        joined.clear();
      }
      case "count" -> mean.add(number);
      case "mean" -> say(ctx, verb, String.valueOf(mean.get()), out);
      case "restart" -> mean.clear();
      case "aside" -> ctx.output(ASIDE, ctx.getCurrentKey() + " aside");
      default -> {}
    }
  }

  private static String onValue(String verb, ValueState<Integer> value, int number)
      throws Exception {
    Integer old = List.of("get", "add", "negate", "take").contains(verb) ? value.value() : null;
    switch (verb) {
      case "set" -> value.update(number);
      case "add" -> value.update(old == null ? number : old + number);
      case "negate" -> value.update(old == null ? null : -old);
      case "take", "clear" -> value.clear();
      default -> {}
    }
    return verb.equals("get") || verb.equals("take") ? String.valueOf(old) : null;
  }

  private static String onList(String verb, ListState<Integer> list, int number) throws Exception {
    String seen = verb.equals("list") || verb.equals("drain") ? all(list).toString() : null;
    switch (verb) {
      case "push" -> list.add(number);
      case "extend" -> list.addAll(below(number * number));
      case "replace" -> {
        // With a TTL, Flink 1.19 does not clear a list that is updated to nothing.
        list.clear();
        list.addAll(below(number % 3));
      }
      case "drain", "empty" -> list.clear();
      default -> {}
    }
    return seen;
  }

  private static String onMap(String verb, MapState<Integer, String> map, int number, long time)
      throws Exception {
    String text = number % 5 == 0 ? null : "é" + time;
    switch (verb) {
      case "put" -> map.put(number, text);
      case "append" -> map.put(number, (map.get(number) == null ? "" : map.get(number)) + "+");
      case "remove" -> map.remove(number);
      case "wipe" -> map.clear();
      case "fill" -> {
        for (int key : below(number)) {
          map.put(key, text);
        }
      }
      case "removeBelow" -> {
        for (int key : below(number)) {
          map.remove(key);
        }
      }
      default -> {}
    }
    return switch (verb) {
      case "lookup" -> map.contains(number) ? "=" + map.get(number) : "null";
      // Flink's own isEmpty counts expired entries.
      case "isEmpty" -> String.valueOf(!map.iterator().hasNext());
      case "entries" -> entries(map);
      default -> null;
    };
  }

  private static String entries(MapState<Integer, String> map) throws Exception {
    Map<Integer, String> sorted = new TreeMap<>();
    map.entries().forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
    StringBuilder text = new StringBuilder();
    sorted.forEach((key, value) -> text.append(key).append('=').append(value).append(';'));
    return text.toString();
  }

  @Override
  public void onTimer(long time, OnTimerContext ctx, Collector<String> out) throws Exception {
    boolean isEvent = ctx.timeDomain() == TimeDomain.EVENT_TIME;
    String name = isEvent ? "timer" : "alarm";
    onValue("add", plain.value, 1);
    say(ctx, name, plain.value.value() + " " + all(plain.list).size(), out);
    TimerService timers = ctx.timerService();
    int kind = Math.floorMod(time / STRIDE, 5);
    long other = kind == 2 ? time - 3 * STRIDE : time + STRIDE;
    if (kind == 3) {
      ctx.output(ASIDE, ctx.getCurrentKey() + " " + name);
    } else if (kind == 4) {
      plain.list.add(-1);
    } else if (kind == 1 && isEvent) {
      timers.deleteEventTimeTimer(other);
    } else if (kind == 1) {
      timers.deleteProcessingTimeTimer(other);
    } else if (isEvent) {
      timers.registerEventTimeTimer(other);
    } else {
      timers.registerProcessingTimeTimer(other);
    }
  }

  private void say(Context ctx, String what, String seen, Collector<String> out) {
    out.collect(
        "%d %s %s at %s after %d"
            .formatted(
                ctx.getCurrentKey(),
                what,
                seen,
                ctx.timestamp(),
                ctx.timerService().currentWatermark()));
  }

  private static List<Integer> all(ListState<Integer> list) throws Exception {
    List<Integer> elements = new ArrayList<>();
    list.get().forEach(elements::add);
    return elements;
  }

  private static List<Integer> below(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  private static final class Mean
      implements AggregateFunction<Integer, Tuple2<Integer, Long>, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public Tuple2<Integer, Long> createAccumulator() {
      return Tuple2.of(0, 0L);
    }

    @Override
    public Tuple2<Integer, Long> add(Integer number, Tuple2<Integer, Long> soFar) {
      return merge(soFar, Tuple2.of(1, (long) number));
    }

    @Override
    public Long getResult(Tuple2<Integer, Long> all) {
      return all.f1 / all.f0;
    }

    @Override
    public Tuple2<Integer, Long> merge(Tuple2<Integer, Long> one, Tuple2<Integer, Long> other) {
      return Tuple2.of(one.f0 + other.f0, one.f1 + other.f1);
    }
  }
}
