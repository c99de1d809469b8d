package io.ferrow.internal.operator;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.state.BackendStore;
import io.ferrow.internal.state.BackendTimers;
import io.ferrow.internal.state.FieldNames;
import io.ferrow.internal.state.Keys;
import io.ferrow.internal.state.Registry;
import io.ferrow.internal.state.StateCache;
import io.ferrow.internal.state.StateMemory;
import io.ferrow.internal.state.UnnamedState;
import java.util.Map;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyedStateBackend;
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
 * <p>State and timers stay in Rust between batches. Flink has all of them at each snapshot.
 */
final class KeyedOperator<T, R> extends RustOperator<T, R>
    implements Triggerable<Object, VoidNamespace> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(KeyedOperator.class);

  /** The name under which a {@code KeyedProcessFunction} has its timers. */
  private static final String TIMERS = "user-timers";

  private final Step step;

  transient StateCache cache;

  private transient FieldNames names;
  private transient StateMemory memory;
  private transient boolean isRestored;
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
    isRestored = context.isRestored();
    if (!isRestored) {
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

  /** Flink may snapshot its timers before it calls {@link #snapshotState}. */
  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    keyed.writeBack(false);
  }

  /** The barrier has left, so the operators after this one do not wait for its write-back. */
  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    keyed.writeBack(true);
    CheckpointableKeyedStateBackend<?> backend =
        (CheckpointableKeyedStateBackend<?>) getKeyedStateBackend();
    names.snapshot(
        context.getRawOperatorStateOutput(), backend.getKeyGroupRange().getNumberOfKeyGroups());
  }

  @Override
  Map<String, TypeTree> changedStates() {
    return names.changed();
  }

  @Override
  public void open() throws Exception {
    try {
      super.open();
      serve();
    } catch (SchemaMismatchException e) {
      throw new SuppressRestartsException(
          driver == null ? new SchemaMismatchException(e.getMessage() + names.corrections()) : e);
    }
    if (!driver.bound.migrations.isEmpty()) {
      LOG.info(
          "Rust function {} has migrated its states {} by their fields' names.{}",
          step.function,
          driver.bound.migrations.keySet(),
          names.corrections());
    }
  }

  private void serve() throws Exception {
    KeyedStateBackend<Object> backend = getKeyedStateBackend();
    memory =
        new StateMemory(
            getContainingTask().getEnvironment(),
            getOperatorConfig(),
            step.settings.stateBytes,
            plan.settings.host.isWorker());
    Keys keys = new Keys(backend, step.keyType, driver.bound.ofKey(), codecs());
    cache = new StateCache(keys, memory, plan.settings.host.isRemote, driver.metrics.group);
    keyed = new KeyedBatcher(plan, driver, keys, cache, timers);
    Registry registry = new Registry(backend, codecs(), names, step::report);
    BackendTimers stored = new BackendTimers(timers, cache.start, isRestored);
    driver.serve(
        new BackendStore(step.members, driver.bound, registry, keys, stored, step::report), cache);
  }

  @Override
  public void close() throws Exception {
    try {
      super.close();
    } finally {
      if (memory != null) {
        memory.close();
      }
    }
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
  public void processElement(StreamRecord<T> record) {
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
  public void onEventTime(InternalTimer<Object, VoidNamespace> timer) {
    keyed.addTimer(timer.getKey(), true, timer.getTimestamp());
  }

  @Override
  public void onProcessingTime(InternalTimer<Object, VoidNamespace> timer) {
    keyed.addTimer(timer.getKey(), false, timer.getTimestamp());
    flushTimers.sendSoon();
  }
}
