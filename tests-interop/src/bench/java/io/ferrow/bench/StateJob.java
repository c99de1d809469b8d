package io.ferrow.bench;

import java.io.IOException;
import java.util.SplittableRandom;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** A running aggregate for each key, behind {@code keyBy}. Keys are uniformly random. */
final class StateJob implements Job {
  private final String backend;
  private final int keys;

  StateJob(String backend, int keys) {
    this.backend = backend;
    this.keys = keys;
  }

  @Override
  public DataStream<Running> build(Side side, Feed feed) {
    feed.env.configure(new Configuration().set(StateBackendOptions.STATE_BACKEND, backend));
    SplittableRandom random = new SplittableRandom(1);
    KeyedStream<Payment, Long> payments =
        feed.of(Types.POJO(Payment.class), number -> payment(random))
            .keyBy(payment -> payment.id, Types.LONG);
    return side == Side.JAVA
        ? payments.process(new Twin())
        : side.function("running").returning(Types.POJO(Running.class)).applyTo(payments);
  }

  private Payment payment(SplittableRandom random) {
    Payment payment = new Payment();
    payment.id = random.nextLong(keys);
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
      totals.count++;
      totals.sum += payment.amount;
      totals.max = Math.max(totals.max, payment.amount);
      state.update(totals);
      Running running = new Running();
      running.id = payment.id;
      running.count = totals.count;
      running.mean = totals.sum / totals.count;
      running.max = totals.max;
      out.collect(running);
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
  }

  /** The result. */
  public static final class Running {
    public long id;
    public long count;
    public double mean;
    public double max;
  }
}
