package io.ferrow.internal.operator;

import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.protocol.Transport;
import io.ferrow.internal.protocol.WireType;
import io.ferrow.internal.rows.Codecs;
import io.ferrow.internal.types.TypeDiff;
import java.io.IOException;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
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
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Runs a Rust function in a job, and decides when a batch must go even though it is not full.
 *
 * <p>It has no records to checkpoint, because it is empty whenever a barrier passes.
 */
class RustOperator<T, R> extends AbstractStreamOperator<R>
    implements OneInputStreamOperator<T, R>, OutputTypeConfigurable<R> {
  private static final long serialVersionUID = 1L;

  /** How long the results of another process may wait when no further batch fetches them. */
  private static final long COLLECT_MILLIS = 10;

  final Plan<T> plan;

  /** Null except on the client. */
  transient RustResult<R> result;

  transient Batcher<T, R> batcher;
  transient RustMetrics metrics;
  private transient Session session;
  private transient boolean willSend;
  private transient boolean willCollect;

  RustOperator(Plan<T> plan) {
    this.plan = plan;
  }

  /** Flink calls this when it plans the job, which is then complete. */
  @Override
  public void setOutputType(TypeInformation<R> declared, ExecutionConfig config) {
    // Flink's returns(...) relabels a stream with no check, which could swap its fields.
    TypeDiff.requireSame(
        plan.resultType(),
        declared,
        plan.report(
            "outputs another type than .returns(...) declares; remove that, or call .returning(...)"
                + " before applyTo to convert by name."));
    if (result != null) {
      result.checkReaders();
    }
  }

  @Override
  public void open() throws Exception {
    super.open();
    checkFailuresAreRead();
    Settings settings = plan.settings;
    PackagedLibrary library = PackagedLibrary.find(plan.library, getUserCodeClassloader());
    Transport transport =
        settings.host.connect(library, plan.function, settings.hangTimeout, configurations());
    session = new Session(transport, plan.library);
    Iterator<WireType> projections =
        session
            .open(
                plan.function,
                plan.wiring(),
                settings.parameters,
                settings.chunkBytes(),
                plan.calls())
            .iterator();
    Codecs codecs = new Codecs(type -> getRuntimeContext().createSerializer(type));
    metrics = new RustMetrics(getMetricGroup());
    Pace pace = new Pace(settings, plan.keyType != null, hasHeapState());
    batcher = new Batcher<>(plan, session, projections.next(), codecs, pace, output, metrics);
    opened(session, codecs, projections);
  }

  /** The job may have asked for the failures, and then given that stream to no operator. */
  private void checkFailuresAreRead() {
    StreamConfig config = getOperatorConfig();
    // Flink's test harness has no job graph to name the operator, and keeps every side output.
    if (plan.failureTag() != null
        && config.getOperatorName() != null
        && config.getTypeSerializerSideOut(plan.failureTag(), getUserCodeClassloader()) == null) {
      throw new SuppressRestartsException(plan.unreadFailures());
    }
  }

  boolean hasHeapState() {
    return false;
  }

  /** Gets the projections that follow the input's. */
  void opened(Session opened, Codecs codecs, Iterator<WireType> projections) {}

  /** The TaskManager's, then the job's. */
  final ReadableConfig[] configurations() {
    Environment environment = getContainingTask().getEnvironment();
    return new ReadableConfig[] {
      environment.getTaskManagerInfo().getConfiguration(), environment.getJobConfiguration()
    };
  }

  @Override
  public void processElement(StreamRecord<T> record) throws IOException {
    batcher.add(record);
    setTimers();
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    batcher.add(watermark);
    setTimers();
  }

  /** One timer serves every batch that starts before it fires, so no record waits longer. */
  private void setTimers() {
    if (plan.settings.flushDelayMillis == 0) {
      batcher.flush();
    }
    if (!willSend && !batcher.isEmpty()) {
      willSend = true;
      after(
          plan.settings.flushDelayMillis,
          () -> {
            willSend = false;
            batcher.send();
            collect();
          });
    }
    if (!willCollect && batcher.hasBatchesInFlight()) {
      willCollect = true;
      after(
          COLLECT_MILLIS,
          () -> {
            willCollect = false;
            collect();
          });
    }
  }

  /** A busy stream keeps its batches in flight. A quiet one has nothing to do but wait for them. */
  private void collect() {
    if (batcher.nanosSinceFullBatch() < TimeUnit.MILLISECONDS.toNanos(COLLECT_MILLIS)) {
      batcher.emitReady();
      setTimers();
    } else {
      batcher.emitAll();
    }
  }

  final void after(long millis, Runnable action) {
    ProcessingTimeService time = getProcessingTimeService();
    time.registerTimer(time.getCurrentProcessingTime() + millis, firedAt -> action.run());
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
