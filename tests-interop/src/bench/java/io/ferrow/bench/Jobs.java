package io.ferrow.bench;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import java.util.function.Consumer;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** The parts of the benchmark jobs, which run at parallelism 1 with default settings. */
final class Jobs {
  private static final String REUSE = "_reuse";

  private static Object[] events;
  private static Consumer<Object> observer;

  private Jobs() {}

  /** Runs one side of a benchmark in this JVM, over its rows as many times as {@code passes}. */
  static void run(String benchmark, String side, long passes, Consumer<Object> onRow)
      throws Exception {
    String work = benchmark.substring(benchmark.indexOf('.') + 1).replace(REUSE, "");
    if (benchmark.startsWith("state.")) {
      run(StateJobs.running(work, side, passes), onRow);
    } else if (benchmark.startsWith("sql.")) {
      run(SqlJobs.heavy(side, passes), onRow);
    } else if (benchmark.startsWith("pipeline.")) {
      run(PipelineJobs.apply(side, source(Events.generate(false), Events.TYPE, passes)), onRow);
    } else if (benchmark.startsWith("wire.")) {
      WireJobs.run(work, side, environment(benchmark), passes, onRow);
    } else {
      Row[] rows = Events.generate(work.equals("heavy"));
      run(
          apply(work, side, source(environment(benchmark), rows, row -> row, Events.TYPE, passes)),
          onRow);
    }
  }

  private static StreamExecutionEnvironment environment(String benchmark) {
    Configuration configuration =
        new Configuration().set(PipelineOptions.OBJECT_REUSE, benchmark.endsWith(REUSE));
    return embedded(configuration);
  }

  /** A Flink of one slot in this JVM, whose ports stay on loopback. */
  static StreamExecutionEnvironment embedded(Configuration configuration) {
    configuration
        .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
        .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
        .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    return StreamExecutionEnvironment.createLocalEnvironment(1, configuration);
  }

  static <T> DataStream<T> source(T[] rows, TypeInformation<T> type, long passes) {
    return source(environment(""), rows, row -> row, type, passes);
  }

  /** Ready-made items in a tight loop, so that the source hides as little as it can. */
  @SuppressWarnings("unchecked")
  static <S, T> DataStream<T> source(
      StreamExecutionEnvironment env,
      S[] items,
      MapFunction<S, T> reader,
      TypeInformation<T> type,
      long passes) {
    events = items;
    return env.fromSequence(1, passes)
        .flatMap(
            (Long pass, Collector<T> out) -> {
              for (S event : (S[]) events) {
                out.collect(reader.map(event));
              }
            },
            type);
  }

  /**
   * Applies the Rust function named {@code work}, as "rust" or in a "sidecar", or its "java" twin.
   */
  static DataStream<Row> apply(String work, String side, DataStream<Row> input) {
    boolean isJava = side.equals("java");
    RustFunction function = RustLibrary.fromResource("bench").function(work);
    RustFunction rust = side.equals("sidecar") ? function.inSidecar() : function;
    switch (work) {
      case "light":
        return isJava
            ? input.map(new JavaFunctions.Light(Events.TYPE), JavaFunctions.PRICED)
            : rust.applyTo(input);
      case "light_whole":
        return isJava
            ? input.map(new JavaFunctions.LightWhole(), Events.TYPE)
            : rust.applyTo(input);
      default:
        return isJava
            ? input.map(new JavaFunctions.Heavy(), JavaFunctions.ENRICHED)
            : rust.withParameter("pattern", JavaFunctions.CAMPAIGN_PATTERN).applyTo(input);
    }
  }

  /** Runs the job in this JVM. */
  static void run(DataStream<?> results, Consumer<Object> onRow) throws Exception {
    observe(results, onRow);
    results.getExecutionEnvironment().execute();
  }

  /** Shows each result to {@code onRow}, on the task's thread. */
  static <T> void observe(DataStream<T> results, Consumer<Object> onRow) {
    observer = onRow;
    FlatMapFunction<T, Long> observe = (row, out) -> observer.accept(row);
    results.flatMap(observe, Types.LONG).sinkTo(new DiscardingSink<>());
  }
}
