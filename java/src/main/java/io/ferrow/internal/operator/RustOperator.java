package io.ferrow.internal.operator;

import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Settings;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.plan.Subtask;
import io.ferrow.internal.protocol.Transport;
import io.ferrow.internal.runtime.Driver;
import io.ferrow.internal.types.TypeDiff;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OutputTypeConfigurable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Runs a plan in a job. It is a shell round a {@link Driver}.
 *
 * <p>It has no records to checkpoint, because it is empty whenever a barrier passes.
 */
class RustOperator<T, R> extends AbstractStreamOperator<R>
    implements OneInputStreamOperator<T, R>, OutputTypeConfigurable<R> {
  private static final long serialVersionUID = 1L;

  final Plan plan;

  /** Null except on the client. */
  transient RustResult<R> result;

  private JobMode mode = JobMode.UNPLANNED;

  transient Driver driver;
  transient FlushTimers flushTimers;

  RustOperator(Plan plan) {
    this.plan = plan;
  }

  /** Flink calls this when it plans the job, which is then complete. */
  @Override
  public void setOutputType(TypeInformation<R> declared, ExecutionConfig config) {
    // Flink's returns(...) relabels a stream with no check, which could swap its fields.
    TypeDiff.requireSame(
        plan.streamType(),
        declared,
        plan.last()
            .report(
                "outputs another type than .returns(...) declares; remove that, or call"
                    + " .returning(...) before applyTo to convert by name."));
    if (result != null) {
      result.checkReaders();
      mode = JobMode.of(result.getExecutionEnvironment());
    }
  }

  @Override
  public void open() throws Exception {
    super.open();
    checkFailuresAreRead();
    Settings settings = plan.settings;
    PackagedLibrary library = PackagedLibrary.find(plan.library, getUserCodeClassloader());
    Subtask subtask = subtask();
    Transport transport =
        settings.host.connect(library, plan.name(), settings.hangTimeout, configurations());
    OperatorOutput results = new OperatorOutput(plan, output);
    driver = new Driver(plan, transport, codecs(), subtask, getMetricGroup(), results);
    flushTimers = new FlushTimers(driver, getProcessingTimeService(), settings.flushDelayMillis);
    long interval = getExecutionConfig().getAutoWatermarkInterval();
    if (plan.watermarker() != null && interval > 0 && !mode.isBatch()) {
      Environment task = getContainingTask().getEnvironment();
      new WatermarkTimer(plan, driver, results, task, getProcessingTimeService())
          .start(interval, flushTimers::set);
    }
  }

  /** The job may have asked for the failures, and then given that stream to no operator. */
  private void checkFailuresAreRead() {
    StreamConfig config = getOperatorConfig();
    for (Step step : plan.steps) {
      // Flink's test harness has no job graph to name the operator, and keeps every side output.
      if (step.failureTag() != null
          && config.getOperatorName() != null
          && config.getTypeSerializerSideOut(step.failureTag(), getUserCodeClassloader()) == null) {
        throw new SuppressRestartsException(step.unreadFailures());
      }
    }
  }

  final Codecs codecs() {
    return new Codecs(type -> getRuntimeContext().createSerializer(type));
  }

  Subtask subtask() {
    Subtask subtask = new Subtask();
    if (plan.sendsPacks()) {
      subtask.packing = mode.packing(getContainingTask().getEnvironment(), getOperatorConfig());
    }
    return subtask;
  }

  /** The TaskManager's, then the job's. */
  final ReadableConfig[] configurations() {
    Environment environment = getContainingTask().getEnvironment();
    return new ReadableConfig[] {
      environment.getTaskManagerInfo().getConfiguration(), environment.getJobConfiguration()
    };
  }

  @Override
  public void processElement(StreamRecord<T> record) {
    if (plan.takesPacks()) {
      driver.addPack((byte[]) record.getValue());
    } else {
      driver.add(record);
    }
    flushTimers.set();
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    driver.addWatermark(watermark.getTimestamp());
    flushTimers.set();
  }

  @Override
  public void processWatermarkStatus(WatermarkStatus status) throws Exception {
    // As with Flink's own assigner, the step that makes the watermarks says when they pause.
    if (plan.watermarker() != null) {
      return;
    }
    if (status.isIdle()) {
      driver.flushForIdleness();
    } else {
      driver.flush();
    }
    super.processWatermarkStatus(status);
  }

  @Override
  public void processRecordAttributes(RecordAttributes attributes) throws Exception {
    driver.flush();
    super.processRecordAttributes(attributes);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    driver.flush();
  }

  @Override
  public void finish() {
    driver.flush();
  }

  @Override
  public void close() throws Exception {
    try {
      if (driver != null) {
        driver.close();
      }
    } finally {
      super.close();
    }
  }
}
