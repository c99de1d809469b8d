package io.ferrow.savepoint;

import io.ferrow.testing.LegacySource;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job that takes in the numbers from 0, and then waits for its snapshots to be taken. */
final class Job implements AutoCloseable {
  static final int PARALLELISM = 2;

  private static volatile CompletableFuture<Void> allEmitted;

  /** How Flink is to keep and store the state. */
  record Storage(String backend, boolean isSnappy, boolean isInline, int keyGroups) {
    static final Storage USUAL = new Storage("hashmap", false, true, 4);
  }

  final StreamExecutionEnvironment env;
  private final MiniCluster cluster;
  private final Path folder;
  private JobClient client;

  Job(MiniCluster cluster, Path folder, Storage storage) {
    this.cluster = cluster;
    this.folder = folder;
    Configuration configuration =
        new Configuration()
            .set(StateBackendOptions.STATE_BACKEND, storage.backend)
            .set(ExecutionOptions.SNAPSHOT_COMPRESSION, storage.isSnappy)
            .set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem")
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toUri().toString())
            .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
            .set(
                CheckpointingOptions.FS_SMALL_FILE_THRESHOLD,
                MemorySize.ofMebiBytes(storage.isInline ? 1 : 0))
            .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    env = StreamExecutionEnvironment.getExecutionEnvironment(configuration);
    env.setParallelism(PARALLELISM).setMaxParallelism(storage.keyGroups);
  }

  /** The job's one source. Each number is also its own timestamp, and no watermark comes. */
  @SuppressWarnings("deprecation")
  DataStream<Integer> numbers(int count) {
    return env.addSource(new Numbers(count), Types.INT);
  }

  Savepoint savepoint() throws Exception {
    return savepoint(SavepointFormatType.CANONICAL);
  }

  Savepoint savepoint(SavepointFormatType format) throws Exception {
    return found(running().triggerSavepoint(folder.toUri().toString(), format));
  }

  /** It lasts only as long as the job. */
  Savepoint checkpoint() throws Exception {
    return found(cluster.triggerCheckpoint(running().getJobID()));
  }

  private static Savepoint found(CompletableFuture<String> uri) throws Exception {
    return new Savepoint(Path.of(URI.create(uri.get())));
  }

  /** A barrier follows the records before it, so a snapshot taken now has all of them. */
  private JobClient running() throws Exception {
    if (client == null) {
      allEmitted = new CompletableFuture<>();
      client = env.executeAsync();
      CompletableFuture.anyOf(allEmitted, client.getJobExecutionResult()).get();
      CommonTestUtils.waitForAllTaskRunning(cluster, client.getJobID(), false);
    }
    return client;
  }

  /** Ends the job. If it had failed, this throws the reason. */
  @Override
  public void close() {
    if (client != null) {
      CompletableFuture<?> result = client.getJobExecutionResult();
      (result.isDone() ? result : client.cancel()).join();
      result.handle((value, cancelled) -> null).join();
    }
  }

  private static final class Numbers implements LegacySource<Integer> {
    private static final long serialVersionUID = 1L;

    private final int count;
    private volatile boolean isCancelled;

    Numbers(int count) {
      this.count = count;
    }

    @Override
    public void run(SourceContext<Integer> context) throws InterruptedException {
      synchronized (context.getCheckpointLock()) {
        for (int number = 0; number < count; number++) {
          context.collectWithTimestamp(number, number);
        }
      }
      allEmitted.complete(null);
      while (!isCancelled) {
        Thread.sleep(10);
      }
    }

    @Override
    public void cancel() {
      isCancelled = true;
    }
  }
}
