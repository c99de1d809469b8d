package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.Shuffle.Packing;
import java.io.Serializable;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.JobManagerOptions.SchedulerType;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.SchedulerExecutionMode;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.NonChainedOutput;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.transformations.WithBoundedness;

/** How a job runs, as far as that decides which records may share a pack, or be returned. */
final class JobMode implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A barrier that overtakes must still wait for the pack at hand. */
  private static final int UNALIGNED_ROWS = 32;

  /** A job that has not been planned is known only to Flink's test harness. */
  static final JobMode UNPLANNED = new JobMode(RuntimeExecutionMode.AUTOMATIC, true);

  private final RuntimeExecutionMode mode;
  private final boolean isUnaligned;

  private JobMode(RuntimeExecutionMode mode, boolean isUnaligned) {
    this.mode = mode;
    this.isUnaligned = isUnaligned;
  }

  /** Takes a job that is complete. */
  static JobMode of(StreamExecutionEnvironment job) {
    return new JobMode(
        job.getConfiguration().get(ExecutionOptions.RUNTIME_MODE),
        job.getCheckpointConfig().isUnalignedCheckpointsEnabled());
  }

  /** Whether a job that has these streams runs in BATCH mode, as far as can be told so far. */
  static boolean isBatch(DataStream<?>... streams) {
    StreamExecutionEnvironment job = streams[0].getExecutionEnvironment();
    RuntimeExecutionMode mode = job.getConfiguration().get(ExecutionOptions.RUNTIME_MODE);
    Stream<Transformation<?>> steps =
        Stream.concat(
            job.getTransformations().stream(),
            Stream.of(streams).map(DataStream::getTransformation));
    return mode == RuntimeExecutionMode.BATCH
        || mode == RuntimeExecutionMode.AUTOMATIC
            && steps
                .flatMap(step -> step.getTransitivePredecessors().stream())
                .filter(WithBoundedness.class::isInstance)
                .allMatch(
                    source -> ((WithBoundedness) source).getBoundedness() == Boundedness.BOUNDED);
  }

  boolean isBatch() {
    return mode == RuntimeExecutionMode.BATCH;
  }

  /**
   * Whether Rust may return the rest of a batch, which a snapshot may then hold. The adaptive
   * scheduler rescales from any checkpoint, and only records with a key can be dealt out.
   */
  boolean allowsReturns(Plan plan, ReadableConfig... configurations) {
    boolean isAdaptive =
        Stream.of(configurations)
            .anyMatch(
                it ->
                    it.get(JobManagerOptions.SCHEDULER) == SchedulerType.Adaptive
                        || it.get(JobManagerOptions.SCHEDULER_MODE)
                            == SchedulerExecutionMode.REACTIVE);
    return mode == RuntimeExecutionMode.STREAMING
        && plan.settings.batchRows == null
        && !plan.takesBatches()
        && (plan.isKeyed() || !isAdaptive);
  }

  /**
   * Flink takes a pack for one record of its first key. BATCH mode sorts by that, so there a pack
   * has one record. A rescale deals out the packs that an unaligned checkpoint has stored, so there
   * each has one key group. Otherwise it has one subtask's.
   */
  Packing packing(Environment task, StreamConfig operator) {
    if (mode != RuntimeExecutionMode.STREAMING) {
      return Packing.SINGLY;
    }
    ClassLoader loader = task.getUserCodeClassLoader().asClassLoader();
    for (NonChainedOutput output : operator.getOperatorNonChainedOutputs(loader)) {
      for (ResultPartitionWriter writer : task.getAllWriters()) {
        Object dataSet = writer.getPartitionId().getPartitionId().getIntermediateDataSetID();
        if (output.getOutputTag() == null && dataSet.equals(output.getDataSetId())) {
          int keyGroups = writer.getNumTargetKeyGroups();
          return isUnaligned
              ? new Packing(keyGroups, keyGroups, UNALIGNED_ROWS, true)
              : new Packing(keyGroups, writer.getNumberOfSubpartitions(), Integer.MAX_VALUE, false);
        }
      }
    }
    return Packing.SINGLY;
  }
}
