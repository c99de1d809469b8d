package io.ferrow.internal.operator;

import io.ferrow.internal.loading.JniTransport;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.rows.Codecs;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OutputTypeConfigurable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a Rust function in a job, and decides when a batch must go even though it is not full.
 *
 * <p>It has no state to checkpoint, because it is empty whenever a barrier passes.
 */
final class RustOperator<T, R> extends AbstractStreamOperator<R>
    implements OneInputStreamOperator<T, R>, OutputTypeConfigurable<R> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(RustOperator.class);

  private final Plan<T> plan;

  private transient Session session;
  private transient Batcher<T, R> batcher;
  private transient boolean isTimerSet;

  RustOperator(Plan<T> plan) {
    this.plan = plan;
  }

  /** Flink's {@code returns(...)} relabels a stream with no check, which could swap its fields. */
  @Override
  public void setOutputType(TypeInformation<R> declared, ExecutionConfig config) {
    TypeDiff.requireSame(
        plan.resultType(),
        declared,
        plan.report(
            "outputs another type than .returns(...) declares; remove that, or call .returning(...)"
                + " before applyTo to convert by name."));
  }

  @Override
  public void open() throws Exception {
    super.open();
    Environment environment = getContainingTask().getEnvironment();
    NativeDirectory directory =
        NativeDirectory.from(
            environment.getTaskManagerInfo().getConfiguration(), environment.getJobConfiguration());
    PackagedLibrary library = PackagedLibrary.find(plan.library, getUserCodeClassloader());
    session = new Session(JniTransport.connect(library, directory), plan.library);
    batcher =
        new Batcher<>(
            plan,
            session,
            new Codecs(type -> getRuntimeContext().createSerializer(type)),
            output,
            new RustMetrics(getMetricGroup()));

    OutputTag<?> tag = plan.settings.failureTag;
    if (tag != null
        && getOperatorConfig().getTypeSerializerSideOut(tag, getUserCodeClassloader()) == null) {
      LOG.warn(
          "Records that fail in Rust function {} will be dropped, because the job never calls"
              + " getSideOutput for \"{}\"",
          plan.function,
          tag.getId());
    }
  }

  @Override
  public void processElement(StreamRecord<T> record) {
    batcher.add(record);
    if (!isTimerSet && !batcher.isEmpty()) {
      flushSoon();
    }
  }

  /** One timer serves every batch that starts before it fires, so no record waits longer. */
  private void flushSoon() {
    if (plan.settings.flushDelayMillis == 0) {
      batcher.flush();
      return;
    }
    isTimerSet = true;
    ProcessingTimeService time = getProcessingTimeService();
    time.registerTimer(
        time.getCurrentProcessingTime() + plan.settings.flushDelayMillis,
        firedAt -> {
          isTimerSet = false;
          batcher.flush();
        });
  }

  @Override
  public void processWatermark(Watermark watermark) {
    batcher.add(watermark);
  }

  @Override
  public void processWatermarkStatus(WatermarkStatus status) throws Exception {
    batcher.flush();
    super.processWatermarkStatus(status);
  }

  @Override
  public void processRecordAttributes(RecordAttributes attributes) throws Exception {
    batcher.flush();
    super.processRecordAttributes(attributes);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    batcher.flush();
  }

  @Override
  public void finish() {
    batcher.flush();
  }

  @Override
  public void close() throws Exception {
    try {
      if (session != null) {
        session.close();
      }
    } finally {
      super.close();
    }
  }
}
