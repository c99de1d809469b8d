package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.protocol.CacheWatcher;
import io.ferrow.internal.state.BackendStore;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs a plan whose first step is a process function with no key. */
class UnkeyedOperator<T, R> extends StatefulOperator<T, R> {
  private static final long serialVersionUID = 1L;

  private transient Batcher batcher;

  UnkeyedOperator(Plan plan) {
    super(plan);
  }

  @Override
  Batcher serve() throws Exception {
    batcher =
        new UnkeyedBatcher(plan, driver, getProcessingTimeService()::getCurrentProcessingTime);
    BackendStore store = new BackendStore(register(), step::report);
    driver.serve(store, CacheWatcher.NONE, batcher::started, batcher);
    return batcher;
  }

  @Override
  void takeRecord(StreamRecord<?> record) {
    batcher.enter();
    super.takeRecord(record);
  }

  @Override
  void takePack(byte[] pack) {
    driver.makeRoomFor(pack);
    batcher.enter();
    super.takePack(pack);
  }
}
