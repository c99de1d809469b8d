package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Subtask;
import io.ferrow.internal.state.Access;
import io.ferrow.internal.state.BackendTimers;
import io.ferrow.internal.state.KeyedStore;
import io.ferrow.internal.state.Keys;
import io.ferrow.internal.state.StateCache;
import io.ferrow.internal.state.StateMemory;
import io.ferrow.internal.state.UnnamedState;
import io.ferrow.internal.state.WindowStates;
import java.util.Map;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;

/**
 * Runs a plan whose first step is keyed. Timers that come due join the batch, in their place among
 * the records.
 *
 * <p>State and timers stay in Rust between batches.
 */
final class KeyedOperator<T, R> extends StatefulOperator<T, R>
    implements Triggerable<Object, Object> {
  private static final long serialVersionUID = 1L;

  transient StateCache cache;

  private transient StateMemory memory;
  private transient KeyedStore store;
  private transient KeyedBatcher keyed;
  private transient Object key;
  private transient boolean isKeyOfRecord;

  /** Null unless each record has its own. */
  private transient SessionGaps gaps;

  KeyedOperator(Plan plan) {
    super(plan);
  }

  private InternalTimerService<Object> timers() {
    return getInternalTimerService(namespace.timerService, namespace.timerSerializer, this);
  }

  @Override
  void checkKeys(UnnamedState unnamed) throws Exception {
    unnamed.checkKeys(step.interchangeableInKey, step.members, timers());
  }

  @Override
  Subtask subtask() {
    Subtask subtask = super.subtask();
    subtask.mergesTargetLast = WindowStates.mergesTargetLast(getKeyedStateBackend());
    return subtask;
  }

  @Override
  Batcher serve() throws Exception {
    KeyedStateBackend<Object> backend = getKeyedStateBackend();
    memory =
        new StateMemory(
            getContainingTask().getEnvironment(),
            getOperatorConfig(),
            step.settings.stateBytes,
            plan.settings.host.isWorker());
    Keys keys = new Keys(backend, step.keyType, driver.bound.ofKey(), plan.takesPacks(), codecs());
    cache = new StateCache(keys, memory, plan.settings.host.isRemote, driver.metrics.group);
    InternalTimerService<Object> timers = timers();
    keyed =
        new KeyedBatcher(plan, driver, keys, cache, timers, getTimeServiceManager().orElseThrow());
    gaps = step.hasDynamicGap() ? new SessionGaps(step.settings.assigner) : null;
    BackendTimers stored = new BackendTimers(timers, namespace, cache.start, isRestored);
    Map<String, Access> states = register();
    if (step.windows != null) {
      WindowStates windows = new WindowStates(step.windows, backend, namespace);
      states.putAll(windows.register());
      if (isRestored && !cache.start.isSorted) {
        windows.allowForWindowsWithNoTimer(step.members.get(0).name, cache.start);
      }
    }
    store = new KeyedStore(step.members, states, stores, keys, stored, step::report);
    driver.serve(store, cache, keyed::started, keyed);
    return keyed;
  }

  @Override
  public void close() throws Exception {
    try {
      super.close();
    } finally {
      IOUtils.closeAll(store, memory);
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

  @Override
  @SuppressWarnings("rawtypes") // As Flink declares it.
  public void setKeyContextElement2(StreamRecord record) throws Exception {
    isKeyOfRecord = true;
    try {
      super.setKeyContextElement2(record);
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
  void takeRecord(StreamRecord<?> record) {
    keyed.select(key);
    if (gaps != null) {
      driver.filling().addGap(gaps.of(record.getValue()));
    }
    driver.add(record);
  }

  @Override
  void takeBroadcast(StreamRecord<?> record) {
    keyed.enter();
    driver.add(record);
  }

  @Override
  void takePack(byte[] pack) {
    driver.makeRoomFor(pack);
    keyed.enter(key);
    driver.addPack(pack);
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
