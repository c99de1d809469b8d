package io.ferrow.internal.operator;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.plan.Subtask;
import io.ferrow.internal.state.Access;
import io.ferrow.internal.state.FieldNames;
import io.ferrow.internal.state.Namespace;
import io.ferrow.internal.state.Registry;
import io.ferrow.internal.state.StateStores;
import io.ferrow.internal.state.UnnamedState;
import java.util.Map;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a plan whose first step may have state. Flink has all of that at each snapshot. */
abstract class StatefulOperator<T, R> extends RustOperator<T, R> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(StatefulOperator.class);

  final Step step;

  transient Namespace namespace;
  transient StateStores stores;
  transient boolean isRestored;

  private transient FieldNames names;
  private transient Batcher batcher;

  StatefulOperator(Plan plan) {
    super(plan);
    step = plan.first();
  }

  /** Gives the driver the function's states. */
  abstract Batcher serve() throws Exception;

  /** Checks whatever else has been restored with no names. */
  void checkKeys(UnnamedState unnamed) throws Exception {}

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    names = new FieldNames(step.keyType, step.members, context);
    namespace = new Namespace(step.windows, step.interval != null);
    stores = new StateStores(getKeyedStateBackend(), namespace, context.getOperatorStateStore());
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
      UnnamedState unnamed =
          new UnnamedState(stores, names, getContainingTask().getJobConfiguration(), step::report);
      unnamed.checkStates(step.members);
      checkKeys(unnamed);
    } catch (SchemaMismatchException e) {
      throw new SuppressRestartsException(e);
    }
    if (names.wereAbsent() && getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      LOG.info(
          "Rust function {} restores state that has no field names, as a Java operator's has none."
              + " The fields of each declared Row type are taken by position.",
          step.function);
    }
  }

  /** Flink may snapshot its timers before it calls {@link #snapshotState}. */
  @Override
  void flushForBarrier() {
    batcher.writeBack(false);
  }

  /** The barrier has left, so the operators after this one do not wait for its write-back. */
  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    batcher.writeBack(true);
    super.snapshotState(context);
    names.snapshot(context, getRuntimeContext().getTaskInfo());
  }

  @Override
  Subtask subtask() {
    Subtask subtask = super.subtask();
    subtask.changedStates = names.changed();
    return subtask;
  }

  @Override
  public void open() throws Exception {
    try {
      super.open();
    } catch (SchemaMismatchException e) {
      throw new SuppressRestartsException(
          driver == null ? new SchemaMismatchException(e.getMessage() + names.corrections()) : e);
    }
  }

  @Override
  void start() throws Exception {
    batcher = serve();
    if (!driver.bound.migrations.isEmpty()) {
      LOG.info(
          "Rust function {} has migrated its states {} by their fields' names.{}",
          step.function,
          driver.bound.migrations.keySet(),
          names.corrections());
    }
    if (isRestored && step.windows == null) {
      batcher.started().addRestore();
      driver.flush();
    }
  }

  /** Each member's access, or null for a side output. */
  final Map<String, Access> register() throws Exception {
    return new Registry(stores, codecs(), names, step::report).register(step.members, driver.bound);
  }
}
