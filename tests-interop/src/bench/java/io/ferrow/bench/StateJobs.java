package io.ferrow.bench;

import io.ferrow.RustLibrary;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.SplittableRandom;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.apache.flink.util.FileUtils;

/** A running aggregate for each key, behind {@code keyBy} and with a checkpoint every second. */
final class StateJobs {
  /** So narrow that the shuffle hides as little of the operator as it can. */
  private static final TypeInformation<Row> PAYMENT =
      Types.ROW_NAMED(new String[] {"id", "amount"}, Types.LONG, Types.DOUBLE);

  private static final TypeInformation<Row> TOTALS =
      Types.ROW_NAMED(new String[] {"count", "sum", "max"}, Types.LONG, Types.DOUBLE, Types.DOUBLE);
  private static final TypeInformation<Row> RUNNING =
      Types.ROW_NAMED(
          new String[] {"id", "count", "mean", "max"},
          Types.LONG,
          Types.LONG,
          Types.DOUBLE,
          Types.DOUBLE);

  private StateJobs() {}

  /**
   * The job for "java" or "rust", with {@link Events#COUNT} rows for each pass.
   *
   * @param work "heap" or "rocksdb", with "_hot" for 1,000 keys in place of 100,000
   */
  static DataStream<Row> running(String work, String side, long passes) throws IOException {
    int keys = work.endsWith("_hot") ? 1_000 : 100_000;
    KeyedStream<Row, Long> payments =
        environment(work.startsWith("heap") ? "hashmap" : "rocksdb")
            .fromSequence(1, passes)
            .flatMap(
                (Long pass, Collector<Row> out) -> {
                  SplittableRandom random = new SplittableRandom(pass);
                  for (int i = 0; i < Events.COUNT; i++) {
                    out.collect(Row.of(random.nextLong(keys), random.nextInt(100_000) / 100.0));
                  }
                },
                PAYMENT)
            .keyBy(payment -> payment.getFieldAs(0), Types.LONG);
    return side.equals("java")
        ? payments.process(new Running(), RUNNING)
        : RustLibrary.fromResource("bench").function("running").applyTo(payments);
  }

  private static StreamExecutionEnvironment environment(String backend) throws IOException {
    File folder = Files.createTempDirectory("ferrow-bench").toFile();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(folder)));
    Configuration configuration =
        new Configuration()
            .set(StateBackendOptions.STATE_BACKEND, backend)
            .set(CoreOptions.TMP_DIRS, folder.getPath())
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toURI().toString())
            .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
    return Jobs.embedded(configuration).enableCheckpointing(1000);
  }

  /** It changes its state's Row in place. */
  private static final class Running extends KeyedProcessFunction<Long, Row, Row> {
    private static final long serialVersionUID = 1L;

    private transient ValueState<Row> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("totals", TOTALS));
    }

    @Override
    public void processElement(Row payment, Context ctx, Collector<Row> out) throws IOException {
      Row totals = state.value();
      totals = totals == null ? Row.of(0L, 0.0, 0.0) : totals;
      double amount = payment.getFieldAs(1);
      Long count = totals.<Long>getFieldAs(0) + 1;
      double sum = totals.<Double>getFieldAs(1) + amount;
      Double max = Math.max(totals.getFieldAs(2), amount);
      totals.setField(0, count);
      totals.setField(1, sum);
      totals.setField(2, max);
      state.update(totals);
      out.collect(Row.of(payment.getField(0), count, sum / count, max));
    }
  }
}
