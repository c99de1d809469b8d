package io.ferrow.internal.runtime;

import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Where a {@link Driver}'s results go. */
public interface Downstream {
  void emit(StreamRecord<Object> record);

  /** Takes a record for a side output, which may be that of failures. */
  void emit(OutputTag<?> side, StreamRecord<Object> record);

  void emitWatermark(long timestamp);
}
