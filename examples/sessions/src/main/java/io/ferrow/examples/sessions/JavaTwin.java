package io.ferrow.examples.sessions;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** The Rust function in Java, with the same state. Either restores the other's savepoint. */
final class JavaTwin extends KeyedProcessFunction<String, Row, Row> {
  static final OutputTag<Row> LATE = new OutputTag<>("late", Clicks.TYPE);
  static final TypeInformation<Row> SESSION =
      Types.ROW_NAMED(
          new String[] {"user", "number", "start", "end", "clicks"},
          Types.STRING,
          Types.INT,
          Types.LONG,
          Types.LONG,
          Types.INT);

  private static final long serialVersionUID = 1L;
  private static final TypeInformation<Row> OPEN =
      Types.ROW_NAMED(new String[] {"last", "clicks"}, Types.LONG, Types.INT);

  private final long gap;
  private transient MapState<Long, Row> open;
  private transient ValueState<Integer> closed;

  JavaTwin(long gap) {
    this.gap = gap;
  }

  @Override
  public void open(OpenContext context) {
    open = getRuntimeContext().getMapState(new MapStateDescriptor<>("open", Types.LONG, OPEN));
    closed = getRuntimeContext().getState(new ValueStateDescriptor<>("closed", Types.INT));
  }

  @Override
  public void processElement(Row click, Context ctx, Collector<Row> out) throws Exception {
    long time = click.getFieldAs(2);
    if (time <= ctx.timerService().currentWatermark()) {
      ctx.output(LATE, click);
      return;
    }
    List<Long> near = new ArrayList<>();
    for (Map.Entry<Long, Row> other : open.entries()) {
      if (other.getKey() - gap < time && time < other.getValue().<Long>getFieldAs(0) + gap) {
        near.add(other.getKey());
      }
    }
    long start = time;
    long last = time;
    int clicks = 1;
    for (long otherStart : near) {
      Row other = open.get(otherStart);
      open.remove(otherStart);
      ctx.timerService().deleteEventTimeTimer(other.<Long>getFieldAs(0) + gap);
      start = Math.min(start, otherStart);
      last = Math.max(last, other.getFieldAs(0));
      clicks += other.<Integer>getFieldAs(1);
    }
    open.put(start, Row.of(last, clicks));
    ctx.timerService().registerEventTimeTimer(last + gap);
  }

  @Override
  public void onTimer(long time, OnTimerContext ctx, Collector<Row> out) throws Exception {
    long start = Long.MAX_VALUE;
    for (long other : open.keys()) {
      start = Math.min(start, other);
    }
    Object clicks = open.get(start).getField(1);
    open.remove(start);
    Integer before = closed.value();
    int number = before == null ? 1 : before + 1;
    closed.update(number);
    out.collect(Row.of(ctx.getCurrentKey(), number, start, time, clicks));
  }
}
