package io.ferrow.internal.operator;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.plan.Subtask;
import io.ferrow.internal.state.Access;
import io.ferrow.internal.state.BackendStore;
import io.ferrow.internal.state.BackendTimers;
import io.ferrow.internal.state.FieldNames;
import io.ferrow.internal.state.Keys;
import io.ferrow.internal.state.Namespace;
import io.ferrow.internal.state.Registry;
import io.ferrow.internal.state.StateCache;
import io.ferrow.internal.state.StateMemory;
import io.ferrow.internal.state.UnnamedState;
import io.ferrow.internal.state.WindowStates;
import java.util.Map;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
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
final class KeyedOperator<T, R> extends RustOperator<T, R> implements Triggerable<Object, Object> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(KeyedOperator.class);

  private final Step step;

  transient StateCache cache;

  private transient FieldNames names;
  private transient Namespace namespace;
  private transient StateMemory memory;
  private transient boolean isRestored;
  private transient KeyedBatcher keyed;
  private transient InternalTimerService<Object> timers;
  private transient Object key;
  private transient boolean isKeyOfRecord;

  /** Null unless each record has its own. */
  private transient SessionGaps gaps;

  KeyedOperator(Plan plan) {
    super(plan);
    step = plan.first();
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    names = new FieldNames(step.keyType, step.members);
    namespace = new Namespace(step.windows);
    timers = getInternalTimerService(namespace.timerService, namespace.serializer, this);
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
      new UnnamedState(getKeyedStateBackend(), namespace, timers, step::report)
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
  Subtask subtask() {
    Subtask subtask = super.subtask();
    subtask.changedStates = names.changed();
    subtask.mergesTargetLast = WindowStates.mergesTargetLast(getKeyedStateBackend());
    return subtask;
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
    Keys keys = new Keys(backend, step.keyType, driver.bound.ofKey(), plan.takesPacks(), codecs());
    cache = new StateCache(keys, memory, plan.settings.host.isRemote, driver.metrics.group);
    keyed = new KeyedBatcher(plan, driver, keys, cache, timers);
    gaps = step.hasDynamicGap() ? new SessionGaps(step.settings.assigner) : null;
    BackendTimers stored = new BackendTimers(timers, namespace, cache.start, isRestored);
    Map<String, Access> states =
        new Registry(backend, namespace, codecs(), names, step::report)
            .register(step.members, driver.bound);
    if (step.windows != null) {
      WindowStates windows = new WindowStates(step.windows, backend, namespace);
      states.putAll(windows.register());
      if (isRestored && !cache.start.isSorted) {
        windows.allowForWindowsWithNoTimer(step.members.get(0).name, cache.start);
      }
    }
    driver.serve(
        new BackendStore(states, keys, namespace, stored, step::report), cache, keyed::started);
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
    if (plan.takesPacks()) {
      driver.makeRoomFor((byte[]) record.getValue());
      keyed.enter(key);
    } else {
      keyed.select(key);
    }
    if (gaps != null) {
      driver.filling().addGap(gaps.of(record.getValue()));
    }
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
  public void onEventTime(InternalTimer<Object, Object> timer) {
    keyed.addTimer(timer, true);
  }

  @Override
  public void onProcessingTime(InternalTimer<Object, Object> timer) {
    keyed.addTimer(timer, false);
    flushTimers.sendSoon();
  }
}
