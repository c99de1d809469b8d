package io.ferrow.cluster;

import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** The fixture {@code take_turns} in Java. */
final class TurnsTwin extends KeyedProcessFunction<Long, Long, Long> {
  static final int KEYS = 5000;

  private static final long serialVersionUID = 1L;

  private transient ValueState<Long> count;
  private transient ValueState<Long> timer;

  @Override
  public void open(OpenContext context) {
    count = getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
    timer = getRuntimeContext().getState(new ValueStateDescriptor<>("timer", Types.LONG));
  }

  @Override
  public void processElement(Long number, Context ctx, Collector<Long> out) throws IOException {
    if (timer.value() != null) {
      ctx.timerService().deleteEventTimeTimer(timer.value());
      out.collect(lastTurn(ctx.getCurrentKey()));
    }
    count.update(count.value() == null ? 1 : count.value() + 1);
    timer.update(number);
    ctx.timerService().registerEventTimeTimer(number);
  }

  @Override
  public void onTimer(long time, OnTimerContext ctx, Collector<Long> out) throws IOException {
    out.collect(lastTurn(ctx.getCurrentKey()));
  }

  private long lastTurn(long key) throws IOException {
    return 2 * (key + KEYS * (count.value() - 1));
  }
}
