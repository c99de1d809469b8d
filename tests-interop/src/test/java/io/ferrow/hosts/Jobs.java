package io.ferrow.hosts;

import static io.ferrow.testing.Eventually.eventually;

import io.ferrow.RustFunction;
import io.ferrow.testing.Cluster;
import java.util.Arrays;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Jobs that get stuck. */
final class Jobs {
  private Jobs() {}

  /** Cancels a job once its function has {@code input}, which it never finishes. */
  static void cancelWhenStuck(RustFunction function, Object input) throws Exception {
    StreamExecutionEnvironment env = Cluster.environment();
    function.applyTo(env.fromData(input)).sinkTo(new DiscardingSink<>());
    JobClient job = env.executeAsync();
    eventually("a task waits for its batch", Jobs::isWaitingForABatch);
    job.cancel().get();
    eventually("the job is cancelled", () -> job.getJobStatus().get() == JobStatus.CANCELED);
  }

  private static boolean isWaitingForABatch() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.toString().contains("Driver.guarded"));
  }
}
