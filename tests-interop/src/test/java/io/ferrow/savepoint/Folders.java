package io.ferrow.savepoint;

import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Keeps each number in two namespaces that have no fixed width, as only an operator can. */
final class Folders extends AbstractStreamOperator<Integer>
    implements OneInputStreamOperator<Integer, Integer> {
  private static final long serialVersionUID = 1L;

  @Override
  public void processElement(StreamRecord<Integer> record) throws Exception {
    var descriptor = new MapStateDescriptor<>("folders", Types.STRING, Types.INT);
    for (String folder : new String[] {"in", "inbox"}) {
      getPartitionedState(folder, StringSerializer.INSTANCE, descriptor)
          .put("n", record.getValue());
    }
  }
}
