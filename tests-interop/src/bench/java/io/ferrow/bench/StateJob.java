package io.ferrow.bench;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.Collector;

/** A running aggregate for each key, behind {@code keyBy}. Keys are uniformly random. */
final class StateJob implements Job {
  /** In place of a number of keys. */
  static final int EACH_ONCE = 0;

  private final String backend;
  private final int keys;

  StateJob(String backend, int keys) {
    this.backend = backend;
    this.keys = keys;
  }

  @Override
  public DataStream<Running> build(Side side, Feed feed) {
    feed.env.configure(new Configuration().set(StateBackendOptions.STATE_BACKEND, backend));
    if (keys == EACH_ONCE) {
      feed.env.configure(Embedded.forGrowingState());
    }
    SplittableRandom random = new SplittableRandom(1);
    KeyedStream<Payment, Long> payments =
        feed.of(Types.POJO(Payment.class), number -> payment(random))
            .keyBy(payment -> payment.id, Types.LONG);
    if (side == Side.CACHING_JAVA) {
      return payments.transform("caching", Types.POJO(Running.class), new CachingTwin());
    }
    return side == Side.JAVA
        ? payments.process(new Twin())
        : side.function("running").returning(Types.POJO(Running.class)).applyTo(payments);
  }

  private Payment payment(SplittableRandom random) {
    Payment payment = new Payment();
    payment.id = keys == EACH_ONCE ? random.nextLong() : random.nextLong(keys);
    payment.amount = random.nextInt(100_000) / 100.0;
    return payment;
  }

  /** It changes its state in place. */
  private static final class Twin extends KeyedProcessFunction<Long, Payment, Running> {
    private static final long serialVersionUID = 1L;

    private transient ValueState<Totals> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("totals", Totals.class));
    }

    @Override
    public void processElement(Payment payment, Context ctx, Collector<Running> out)
        throws IOException {
      Totals totals = state.value();
      totals = totals == null ? new Totals() : totals;
      Running running = totals.add(payment);
      state.update(totals);
      out.collect(running);
    }
  }

  /** It keeps every key in a map, with no limit, and writes those that changed at a checkpoint. */
  private static final class CachingTwin extends AbstractStreamOperator<Running>
      implements OneInputStreamOperator<Payment, Running> {
    private static final long serialVersionUID = 1L;

    private transient ValueState<Totals> state;
    private transient Map<Long, Cached> cache;

    private static final class Cached {
      final Totals totals = new Totals();
      boolean isChanged;
    }

    @Override
    public void open() {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("totals", Totals.class));
      cache = new HashMap<>();
    }

    @Override
    @SuppressWarnings("rawtypes") // As Flink declares it.
    public void setKeyContextElement1(StreamRecord record) {}

    @Override
    public void processElement(StreamRecord<Payment> record) throws IOException {
      Payment payment = record.getValue();
      Cached cached = cache.get(payment.id);
      if (cached == null) {
        cached = new Cached();
        setCurrentKey(payment.id);
        cached.totals.copy(Objects.requireNonNullElse(state.value(), cached.totals));
        cache.put(payment.id, cached);
      }
      cached.isChanged = true;
      output.collect(record.replace(cached.totals.add(payment)));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws IOException {
      for (Map.Entry<Long, Cached> entry : cache.entrySet()) {
        if (entry.getValue().isChanged) {
          entry.getValue().isChanged = false;
          setCurrentKey(entry.getKey());
          // The heap backend reads its own object while the job goes on.
          state.update(new Totals().copy(entry.getValue().totals));
        }
      }
    }
  }

  /** So narrow that the shuffle hides as little of the operator as it can. */
  public static final class Payment {
    public long id;
    public double amount;
  }

  /** The state. */
  public static final class Totals {
    public long count;
    public double sum;
    public double max;

    Running add(Payment payment) {
      count++;
      sum += payment.amount;
      max = Math.max(max, payment.amount);
      Running running = new Running();
      running.id = payment.id;
      running.count = count;
      running.mean = sum / count;
      running.max = max;
      return running;
    }

    Totals copy(Totals other) {
      count = other.count;
      sum = other.sum;
      max = other.max;
      return this;
    }
  }

  /** The result. */
  public static final class Running {
    public long id;
    public long count;
    public double mean;
    public double max;
  }
}
