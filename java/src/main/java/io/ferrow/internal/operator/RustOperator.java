package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Settings;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.plan.Subtask;
import io.ferrow.internal.protocol.Returned;
import io.ferrow.internal.protocol.Side;
import io.ferrow.internal.protocol.Transport;
import io.ferrow.internal.runtime.Driver;
import io.ferrow.internal.state.OpenCalls;
import io.ferrow.internal.state.UnfinishedRecords;
import io.ferrow.internal.state.UnfinishedSerializer;
import io.ferrow.internal.types.TypeDiff;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InputSelectable;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OutputTypeConfigurable;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamElement;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs a plan in a job. It is a shell round a {@link Driver}.
 *
 * <p>A job gives it one input or two. The records of two go to Rust as the sides of an Either.
 *
 * <p>It is empty when a barrier passes, except for records that a slow function has returned.
 */
class RustOperator<T, R> extends AbstractStreamOperator<R>
    implements OneInputStreamOperator<T, R>,
        TwoInputStreamOperator<Object, Object, R>,
        OutputTypeConfigurable<R> {
  private static final long serialVersionUID = 1L;

  final Plan plan;
  private final boolean takesBroadcast;

  /** Null except on the client. */
  transient RustResult<R> result;

  private JobMode mode = JobMode.UNPLANNED;

  transient Driver driver;
  transient FlushTimers flushTimers;

  private transient Resender resender;
  private transient UnfinishedRecords unfinished;

  RustOperator(Plan plan) {
    this.plan = plan;
    takesBroadcast = plan.first().use.signature.takesBroadcast();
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
      if (takesBroadcast
          && !plan.isKeyed()
          && JobMode.isBatch(result) != this instanceof InputSelectable) {
        throw new FerrowException(
            plan.first()
                .report(
                    "was applied for another runtime mode than the job has; set the mode, and add"
                        + " every source, before applyTo"));
      }
    }
  }

  /** This is the last that Flink asks before it restores the operator's state. */
  @Override
  protected boolean isUsingCustomRawKeyedState() {
    UnfinishedSerializer.expect(driver == null);
    return false;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    UnfinishedSerializer.expect(false);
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
    output = new MarkerOutput<>(output, plan, driver);
    flushTimers = new FlushTimers(driver, getProcessingTimeService(), settings.flushDelayMillis);
    long interval = getExecutionConfig().getAutoWatermarkInterval();
    if (plan.watermarker() != null && interval > 0 && !mode.isBatch()) {
      Environment task = getContainingTask().getEnvironment();
      new WatermarkTimer(plan, driver, results, task, getProcessingTimeService())
          .start(interval, flushTimers::set);
    }
    resender = new Resender(driver.returns, plan.takesPacks(), getContainingTask());
    start();
    restoreUnfinished(subtask.mayReturn);
  }

  /** Readies the function for its records. */
  void start() throws Exception {
    if (!plan.first().hasContext()) {
      repeatOpenCalls();
    }
  }

  private void restoreUnfinished(boolean mayWait) throws Exception {
    KeyedStateBackend<Object> keyed = getKeyedStateBackend();
    unfinished =
        new UnfinishedRecords(
            getOperatorStateBackend(),
            getRuntimeContext().getTaskInfo(),
            plan.formOfInput(driver.bound),
            plan.isKeyed() ? keyed.getKeySerializer() : null,
            codecs().serializer(plan.first().inputType),
            plan.first()::report);
    List<Returned> records = unfinished.take();
    if (!records.isEmpty()) {
      driver.returns.restore(records);
      if (!mayWait) {
        driver.drain();
      }
    }
  }

  private void repeatOpenCalls() throws Exception {
    for (StreamElement element :
        OpenCalls.take(
            getOperatorStateBackend(),
            () -> getRuntimeContext().createSerializer(plan.first().inputType))) {
      if (element.isRecord()) {
        processElement(element.asRecord());
      } else if (element.isWatermark()) {
        processWatermark(element.asWatermark());
      }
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
    subtask.info = getRuntimeContext().getTaskInfo();
    subtask.ownMetrics = this::getMetricGroup;
    subtask.mayReturn = mode.allowsReturns(plan, configurations());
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
      takePack((byte[]) record.getValue());
    } else {
      takeRecord(record);
    }
    afterInput();
  }

  @Override
  public void processElement1(StreamRecord<Object> record) {
    processSide(Side.LEFT, record);
  }

  @Override
  public void processElement2(StreamRecord<Object> record) {
    processSide(Side.RIGHT, record);
  }

  private void processSide(Side side, StreamRecord<Object> record) {
    if (plan.takesPacksOn(side)) {
      takePack((byte[]) record.getValue());
    } else {
      StreamRecord<?> either = record.copy(Eithers.of(side, record.getValue()));
      if (side == Side.RIGHT && takesBroadcast) {
        takeBroadcast(either);
      } else {
        takeRecord(either);
      }
    }
    afterInput();
  }

  private void afterInput() {
    resender.afterInput();
    flushTimers.set();
  }

  void takeRecord(StreamRecord<?> record) {
    driver.add(record);
  }

  void takeBroadcast(StreamRecord<?> record) {
    takeRecord(record);
  }

  void takePack(byte[] pack) {
    driver.addPack(pack);
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    driver.addWatermark(watermark.getTimestamp());
    afterInput();
  }

  @Override
  public final void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    flushForBarrier();
    if (!driver.returns.isEmpty()) {
      resender.beforeBarrier();
      flushForBarrier();
    }
  }

  void flushForBarrier() {
    driver.flush();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    unfinished.snapshot(context.getCheckpointId(), driver.returns.records());
  }

  @Override
  public void finish() {
    driver.drain();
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
