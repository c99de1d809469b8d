package io.ferrow.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.Consumer;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.FileUtils;

/** A Flink of one slot in this JVM, set as a good engineer sets it. Its ports stay on loopback. */
final class Embedded {
  private static Consumer<Object> observer;
  private static Object kept;

  private Embedded() {}

  static Configuration configuration() throws IOException {
    File folder = Files.createTempDirectory("ferrow-bench").toFile();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(folder)));
    return new Configuration()
        .set(PipelineOptions.OBJECT_REUSE, true)
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
        .set(CoreOptions.TMP_DIRS, folder.getPath())
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toURI().toString())
        .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
        .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
        .set(RestOptions.BIND_PORT, "0")
        .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
        .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
  }

  /**
   * The managed memory of a default TaskManager, and Bloom filters for new keys. Unless they and
   * the indexes are partitioned, one soon outgrows RocksDB's cache and is read again for each key.
   */
  static Configuration forGrowingState() {
    Configuration configuration =
        new Configuration()
            .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(512));
    configuration.setString("state.backend.rocksdb.use-bloom-filter", "true");
    configuration.setString("state.backend.rocksdb.memory.partitioned-index-filters", "true");
    return configuration;
  }

  static StreamExecutionEnvironment environment() throws IOException {
    return StreamExecutionEnvironment.createLocalEnvironment(1, configuration());
  }

  static void run(DataStream<?> results, Consumer<Object> onResult) throws Exception {
    observe(results, onResult);
    results.getExecutionEnvironment().execute();
  }

  /** Shows each result to {@code onResult}, on the task's thread. */
  static <T> void observe(DataStream<T> results, Consumer<Object> onResult) {
    observer = onResult;
    FlatMapFunction<T, Long> observe = (result, out) -> observer.accept(result);
    results.flatMap(observe, Types.LONG).sinkTo(new DiscardingSink<>());
  }

  /** Lets a result escape, so that the JIT cannot skip making it. */
  static void keep(Object result) {
    kept = result;
  }
}
