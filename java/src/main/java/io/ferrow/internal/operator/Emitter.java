package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Member.Role;
import io.ferrow.internal.protocol.Results;
import io.ferrow.internal.rows.BadValueException;
import io.ferrow.internal.rows.Codec;
import io.ferrow.internal.rows.Codecs;
import io.ferrow.internal.state.Declaration;
import io.ferrow.internal.wire.WireCodec;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Holds the batches that are in flight, and emits the results of the oldest as they come. */
final class Emitter<T, R> implements Results {
  private static final int MAIN = 0;

  private final Plan<T> plan;
  private final Output<StreamRecord<R>> output;
  private final RustMetrics metrics;
  private final Pace pace;

  /** By tag. Each is null for an output that the function does not have. */
  private final Codec[] readers;

  private final OutputTag<Object>[] sideOutputs;
  private final Queue<Flight<T>> later = new ArrayDeque<>();
  private final Queue<Flight<T>> spare = new ArrayDeque<>();

  /** Null if nothing is in flight. */
  private Flight<T> oldest;

  private boolean isTimerInEventTime;
  private long timerTime;

  @SuppressWarnings({"unchecked", "rawtypes"})
  Emitter(
      Plan<T> plan, Codecs codecs, Output<StreamRecord<R>> output, RustMetrics metrics, Pace pace) {
    this.plan = plan;
    this.output = output;
    this.metrics = metrics;
    this.pace = pace;
    readers = new Codec[1 + plan.members.size()];
    sideOutputs = new OutputTag[readers.length];
    readers[MAIN] = plan.isFilter() ? null : readerOf(plan.outputType, codecs);
    for (int tag = 1; tag < readers.length; tag++) {
      Declaration member = plan.members.get(tag - 1);
      if (member.role == Role.SIDE_OUTPUT && !member.parts().isEmpty()) {
        readers[tag] = readerOf(member.parts().get(0), codecs);
        sideOutputs[tag] = new OutputTag(member.name, member.parts().get(0));
      }
    }
  }

  private static Codec readerOf(TypeInformation<?> type, Codecs codecs) {
    return WireCodec.orElse(type, () -> codecs.of(type));
  }

  boolean isIdle() {
    return oldest == null;
  }

  Flight<T> emptyFlight() {
    return spare.isEmpty() ? new Flight<>(pace.mostRows()) : spare.remove();
  }

  /** Takes over a batch that is about to be sent. */
  void expect(Flight<T> flight) {
    flight.sentAtNanos = System.nanoTime();
    metrics.batchesInFlight.incrementAndGet();
    if (isIdle()) {
      oldest = flight;
    } else {
      later.add(flight);
    }
  }

  @Override
  public void output(int tag, int index, ByteSource record, int length) {
    metrics.bytesOut.inc(length);
    int end = record.position() + length;
    Object value;
    try {
      plan.checkSize(length);
      value = readers[tag].read(record, length);
    } catch (BadValueException e) {
      record.skip(end - record.position());
      failure(index, plan.report("made an output that Java cannot hold: " + e.getMessage()));
      return;
    }
    try {
      if (tag == MAIN) {
        emit(index, value);
      } else {
        output.collect(sideOutputs[tag], stamped(index, value));
      }
    } catch (RuntimeException downstream) {
      throw ResultClass.explain(plan, sideOutputs[tag], value, downstream);
    }
  }

  @Override
  public void firing(boolean isEventTime, long time) {
    isTimerInEventTime = isEventTime;
    timerTime = time;
  }

  @Override
  public void forward(int index) {
    emit(index, oldest.originals.get(index));
  }

  @Override
  public void failure(int index, String message) {
    if (!plan.settings.survivesFailures || index == OF_TIMER) {
      throw new FerrowException(message);
    }
    metrics.errors.inc();
    if (plan.failureTag() != null) {
      output.collect(
          plan.failureTag(), stamped(index, Tuple2.of(oldest.originals.get(index), message)));
    }
  }

  @Override
  public void watermark(long timestamp) {
    output.emitWatermark(new Watermark(timestamp));
  }

  @Override
  public void end(long nanos) {
    metrics.rustNanos.inc(nanos);
    metrics.batchesInFlight.decrementAndGet();
    pace.landed(oldest.batch.calls(), System.nanoTime() - oldest.sentAtNanos);
    oldest.batch.clear();
    oldest.originals.clear();
    spare.add(oldest);
    oldest = later.poll();
  }

  @SuppressWarnings("unchecked") // R is the class of the operator's output type.
  private void emit(int index, Object value) {
    metrics.rowsOut.inc();
    // As in Java, a processing-time timer gives its time to side outputs alone.
    boolean isUntimed = index == OF_TIMER && !isTimerInEventTime;
    output.collect(isUntimed ? new StreamRecord<>((R) value) : stamped(index, (R) value));
  }

  private <V> StreamRecord<V> stamped(int index, V value) {
    if (index == OF_TIMER) {
      return new StreamRecord<>(value, timerTime);
    }
    return oldest.batch.hasTimestamp(index)
        ? new StreamRecord<>(value, oldest.batch.timestamp(index))
        : new StreamRecord<>(value);
  }
}
