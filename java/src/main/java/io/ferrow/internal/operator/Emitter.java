package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Results;
import io.ferrow.internal.rows.BadValueException;
import io.ferrow.internal.rows.Codec;
import io.ferrow.internal.rows.Codecs;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Holds the batches that are in flight, and emits the results of the oldest as they come. */
final class Emitter<T, R> implements Results {
  private final Plan<T> plan;
  private final Output<StreamRecord<R>> output;
  private final RustMetrics metrics;
  private final Pace pace;
  private final Codec reader;
  private final Queue<Flight<T>> later = new ArrayDeque<>();
  private final Queue<Flight<T>> spare = new ArrayDeque<>();

  /** Null if nothing is in flight. */
  private Flight<T> oldest;

  Emitter(
      Plan<T> plan, Codecs codecs, Output<StreamRecord<R>> output, RustMetrics metrics, Pace pace) {
    this.plan = plan;
    this.output = output;
    this.metrics = metrics;
    this.pace = pace;
    reader = plan.isFilter() ? null : codecs.of(plan.outputType);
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
  public void output(int index, ByteSource record, int length) {
    metrics.bytesOut.inc(length);
    int end = record.position() + length;
    Object value;
    try {
      plan.checkSize(length);
      value = reader.read(record);
    } catch (BadValueException e) {
      record.skip(end - record.position());
      failure(index, plan.report("made an output that Java cannot hold: " + e.getMessage()));
      return;
    }
    emit(index, value);
  }

  @Override
  public void forward(int index) {
    emit(index, oldest.originals.get(index));
  }

  @Override
  public void failure(int index, String message) {
    if (plan.failureTag() == null) {
      throw new FerrowException(message);
    }
    metrics.errors.inc();
    output.collect(
        plan.failureTag(), stamped(index, Tuple2.of(oldest.originals.get(index), message)));
  }

  @Override
  public void watermark(long timestamp) {
    output.emitWatermark(new Watermark(timestamp));
  }

  @Override
  public void end(long nanos) {
    metrics.rustNanos.inc(nanos);
    metrics.batchesInFlight.decrementAndGet();
    pace.landed(oldest.batch.rows(), System.nanoTime() - oldest.sentAtNanos);
    oldest.batch.clear();
    oldest.originals.clear();
    spare.add(oldest);
    oldest = later.poll();
  }

  @SuppressWarnings("unchecked") // R is the class of the operator's output type.
  private void emit(int index, Object value) {
    metrics.rowsOut.inc();
    output.collect(stamped(index, (R) value));
  }

  private <V> StreamRecord<V> stamped(int index, V value) {
    return oldest.batch.hasTimestamp(index)
        ? new StreamRecord<>(value, oldest.batch.timestamp(index))
        : new StreamRecord<>(value);
  }
}
