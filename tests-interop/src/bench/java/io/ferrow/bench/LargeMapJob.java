package io.ferrow.bench;

import java.util.SplittableRandom;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** One key has a map of 200,000 counts on the heap, and each record adds to a random one. */
final class LargeMapJob implements Job {
  private static final int ENTRIES = 200_000;

  @Override
  public DataStream<Long> build(Side side, Feed feed) {
    SplittableRandom random = new SplittableRandom(1);
    KeyedStream<Long, Integer> ids =
        feed.of(Types.LONG, number -> random.nextLong(ENTRIES)).keyBy(id -> 0, Types.INT);
    return side == Side.JAVA ? ids.process(new Twin()) : side.function("touch").applyTo(ids);
  }

  private static final class Twin extends KeyedProcessFunction<Integer, Long, Long> {
    private static final long serialVersionUID = 1L;

    private transient MapState<Long, Long> counts;

    @Override
    public void open(OpenContext context) {
      counts =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("counts", Types.LONG, Types.LONG));
    }

    @Override
    public void processElement(Long id, Context ctx, Collector<Long> out) throws Exception {
      Long before = counts.get(id);
      Long count = before == null ? 1 : before + 1;
      counts.put(id, count);
      out.collect(count);
    }
  }
}
