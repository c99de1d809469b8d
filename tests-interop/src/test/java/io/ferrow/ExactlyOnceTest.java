package io.ferrow;

import static io.ferrow.testing.Fixtures.function;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** With checkpoints and a transactional sink, each row is committed once. */
@Timeout(120)
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class ExactlyOnceTest {
  private static final int FAILURES = 2;
  private static final AtomicInteger FAILED = new AtomicInteger();

  /** With no timer to help, a row that a barrier left in the batch would be lost. */
  private static final RustFunction DOUBLE =
      function("double").withBatchRows(97).withFlushDelay(Duration.ofHours(1));

  @TempDir Path output;

  /** Fails in the middle of a batch's results, once checkpoints have completed. */
  private static final class Saboteur implements MapFunction<Long, Long>, CheckpointListener {
    private static final long serialVersionUID = 1L;

    private int rows;
    private int checkpointsWithRows;

    @Override
    public Long map(Long value) throws Exception {
      if (++rows % 50 == 0 && checkpointsWithRows >= 2 && FAILED.get() < FAILURES) {
        FAILED.incrementAndGet();
        throw new IOException("injected");
      }
      return value;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
      checkpointsWithRows += rows > 0 ? 1 : 0;
    }
  }

  @Test
  void acrossFailures() throws Exception {
    // Rows trickle in until the last failure, so that barriers meet batches that are part full.
    DataStream<Long> rows =
        checkpointed()
            .fromSequence(1, 100_000)
            .filter(
                row -> {
                  if (FAILED.get() < FAILURES) {
                    Thread.sleep(1);
                  }
                  return true;
                });
    commit(DOUBLE.<Long>applyTo(rows).map(new Saboteur()));
    assertThat(FAILED).hasValue(FAILURES);
    assertThat(committed())
        .isEqualTo(
            LongStream.rangeClosed(1, 100_000).mapToObj(i -> 2 * i).collect(Collectors.toList()));
  }

  @Test
  void sevenRowsThenALastCheckpoint() throws Exception {
    commit(DOUBLE.applyTo(checkpointed().fromSequence(1, 7)));
    assertThat(committed()).containsExactly(2L, 4L, 6L, 8L, 10L, 12L, 14L);
  }

  private static StreamExecutionEnvironment checkpointed() {
    StreamExecutionEnvironment env = Cluster.environment().enableCheckpointing(50);
    env.configure(
        new Configuration()
            .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, FAILURES)
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO));
    return env;
  }

  private void commit(DataStream<Long> rows) throws Exception {
    rows.sinkTo(
        FileSink.forRowFormat(
                new org.apache.flink.core.fs.Path(output.toUri()), new SimpleStringEncoder<Long>())
            .withRollingPolicy(OnCheckpointRollingPolicy.build())
            .build());
    rows.getExecutionEnvironment().execute();
  }

  private List<Long> committed() throws IOException {
    List<Long> rows = new ArrayList<>();
    try (Stream<Path> files = Files.walk(output)) {
      for (Path file :
          files
              .filter(path -> path.getFileName().toString().startsWith("part-"))
              .collect(Collectors.toList())) {
        Files.readAllLines(file).forEach(line -> rows.add(Long.valueOf(line)));
      }
    }
    rows.sort(null);
    return rows;
  }
}
