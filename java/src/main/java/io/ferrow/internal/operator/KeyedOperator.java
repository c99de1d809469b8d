package io.ferrow.internal.operator;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.state.BackendStore;
import io.ferrow.internal.state.Fetches;
import io.ferrow.internal.state.FieldNames;
import io.ferrow.internal.state.Keys;
import io.ferrow.internal.state.UnnamedState;
import java.io.IOException;
import java.util.Iterator;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a plan whose first step is keyed. Timers that come due join the batch, in their place among
 * the records.
 *
 * <p>A batch is written back before the next one starts, and so before any barrier passes.
 */
final class KeyedOperator<T, R> extends RustOperator<T, R>
    implements Triggerable<Object, VoidNamespace> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(KeyedOperator.class);

  /** The name under which a {@code KeyedProcessFunction} has its timers. */
  private static final String TIMERS = "user-timers";

  private final Step step;

  private transient FieldNames names;
  private transient KeyedBatcher keyed;
  private transient InternalTimerService<VoidNamespace> timers;
  private transient Object key;
  private transient boolean isKeyOfRecord;

  KeyedOperator(Plan plan) {
    super(plan);
    step = plan.first();
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    names = new FieldNames(step.keyType, step.members);
    timers = getInternalTimerService(TIMERS, VoidNamespaceSerializer.INSTANCE, this);
    if (!context.isRestored()) {
      return;
    }
    try {
      names.restore(
          context.getRawOperatorStateInputs(),
          step.settings.wrongTypes,
          NativeDirectory.from(configurations()),
          step::report);
      new UnnamedState(getKeyedStateBackend(), timers, step::report)
          .check(step.interchangeableInKey, step.members, names);
    } catch (SchemaMismatchException e) {
      throw new SuppressRestartsException(e);
    }
    if (!names.wereStored(FieldNames.KEY)
        && getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      LOG.info(
          "Rust function {} restores state that has no field names, as a Java operator's has none."
              + " The fields of each declared Row type are taken by position.",
          step.function);
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    CheckpointableKeyedStateBackend<?> backend =
        (CheckpointableKeyedStateBackend<?>) getKeyedStateBackend();
    names.snapshot(
        context.getRawOperatorStateOutput(), backend.getKeyGroupRange().getNumberOfKeyGroups());
  }

  @Override
  boolean hasHeapState() {
    return Keys.holdsObjects(getKeyedStateBackend());
  }

  @Override
  public void open() throws Exception {
    super.open();
    Iterator<TypeTree> projections = driver.keyedProjections().iterator();
    Keys keys = new Keys(getKeyedStateBackend(), step.keyType);
    keyed =
        new KeyedBatcher(plan, driver, keys, codecs().of(step.keyType, projections.next()), timers);
    Fetches fetches =
        new Fetches(driver.metrics.stateFetches, step.function, plan.settings.host.isRemote);
    driver.serve(
        new BackendStore(
            getRuntimeContext(), step.members, projections, keys, timers, fetches, step::report));
  }

  @Override
  @SuppressWarnings("rawtypes") // As Flink declares it.
  public void setKeyContextElement1(StreamRecord record) throws Exception {
    isKeyOfRecord = true;
    try {
      super.setKeyContextElement1(record);
    } finally {
      isKeyOfRecord = false;
    }
  }

  /**
   * The backend moves to a record's key only when its state is fetched or written. A timer's key
   * must move it now: Flink removes the timer next, and a changelog logs that under the current
   * key.
   */
  @Override
  public void setCurrentKey(Object current) {
    key = current;
    if (!isKeyOfRecord) {
      super.setCurrentKey(current);
    }
  }

  @Override
  public void processElement(StreamRecord<T> record) throws IOException {
    keyed.select(key);
    super.processElement(record);
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    getTimeServiceManager().orElseThrow().advanceWatermark(watermark);
    if (watermark.getTimestamp() == Long.MAX_VALUE) {
      keyed.endKey();
    }
    super.processWatermark(watermark);
  }

  @Override
  public void onEventTime(InternalTimer<Object, VoidNamespace> timer) throws IOException {
    keyed.addTimer(timer.getKey(), true, timer.getTimestamp());
  }

  @Override
  public void onProcessingTime(InternalTimer<Object, VoidNamespace> timer) throws IOException {
    keyed.addTimer(timer.getKey(), false, timer.getTimestamp());
    flushTimers.sendSoon();
  }
}
