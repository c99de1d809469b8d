package io.ferrow.internal.runtime;

import io.ferrow.FerrowException;
import io.ferrow.internal.codec.BadValueException;
import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Member.Role;
import io.ferrow.internal.protocol.Packs;
import io.ferrow.internal.protocol.Results;
import io.ferrow.internal.protocol.Stage.OnFailure;
import io.ferrow.internal.protocol.Stamp;
import io.ferrow.internal.state.Declaration;
import io.ferrow.internal.wire.WireCodec;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Holds the batches that are in flight, and emits the results of the oldest as they come. */
final class Emitter implements Results {
  private final Plan plan;
  private final Downstream downstream;
  private final RustMetrics metrics;
  private final Pace pace;
  private final ReturnQueue returns;

  /** By port. Each is null for an output that the plan does not have. */
  private final Codec[] readers;

  private final OutputTag<?>[] sideOutputs;

  /** By step. Each is null unless that step's failed records come back as bytes. */
  private final Codec[] failureReaders;

  private final Queue<OpenBatch> later = new ArrayDeque<>();
  private final Queue<OpenBatch> spare = new ArrayDeque<>();

  /** Null if nothing is in flight. */
  private OpenBatch oldest;

  /** What the oldest batch has spent in Rust. */
  private long rustNanos;

  private long lastEndNanos = System.nanoTime();

  Emitter(
      Plan plan,
      Codecs codecs,
      Downstream downstream,
      RustMetrics metrics,
      Pace pace,
      ReturnQueue returns) {
    this.plan = plan;
    this.downstream = downstream;
    this.metrics = metrics;
    this.pace = pace;
    this.returns = returns;
    List<Declaration> members = plan.first().members;
    readers = new Codec[1 + members.size()];
    sideOutputs = new OutputTag<?>[readers.length];
    readers[MAIN_PORT] = plan.emitsOriginals() ? null : WireCodec.whole(plan.resultType(), codecs);
    for (int port = 1; port < readers.length; port++) {
      Declaration member = members.get(port - 1);
      if (member.role == Role.SIDE_OUTPUT && !member.parts().isEmpty()) {
        readers[port] = WireCodec.whole(member.parts().get(0), codecs);
        sideOutputs[port] = new OutputTag<>(member.name, member.parts().get(0));
      }
    }
    plan.first()
        .lateTags()
        .forEach(
            (port, tag) -> {
              readers[port] = WireCodec.whole(tag.getTypeInfo(), codecs);
              sideOutputs[port] = tag;
            });
    failureReaders =
        plan.steps.stream()
            .map(
                step ->
                    step.failureTag() == null || step.readsOriginals()
                        ? null
                        : WireCodec.whole(step.inputType, codecs))
            .toArray(Codec[]::new);
  }

  boolean isIdle() {
    return oldest == null;
  }

  OpenBatch emptyBatch() {
    return spare.isEmpty() ? new OpenBatch() : spare.remove();
  }

  /** Takes over a batch that is about to be sent. */
  void expect(OpenBatch batch, boolean isTimed) {
    batch.isTimed = isTimed;
    if (isTimed) {
      batch.sentAtNanos = System.nanoTime();
      metrics.batchesInFlight.incrementAndGet();
    }
    if (isIdle()) {
      oldest = batch;
    } else {
      later.add(batch);
    }
  }

  @Override
  public void record(int port, Stamp stamp, ByteSource record, int length) {
    metrics.bytesOut.inc(length);
    int end = record.position() + length;
    if (port == MAIN_PORT && plan.sendsPacks()) {
      byte[] pack = Arrays.copyOfRange(record.array(), record.skip(length), end);
      metrics.all.rowsOut.inc(Packs.rows(pack));
      downstream.emit(stamped(stamp, pack));
      return;
    }
    Object value;
    try {
      plan.checkSize(length);
      value = readers[port].read(record, length);
    } catch (BadValueException e) {
      record.skip(end - record.position());
      refuse(port == MAIN_PORT && plan.maker() != null ? plan.maker() : plan.first(), stamp, e);
      return;
    }
    if (port == MAIN_PORT) {
      emit(stamp, value);
    } else {
      downstream.emit(sideOutputs[port], stamped(stamp, value));
    }
  }

  /**
   * Fails the record that led to an output, if that is still to be had, and else the job. It is too
   * late to take back what a function with state has done for the record.
   */
  private void refuse(Step step, Stamp stamp, BadValueException problem) {
    String message = step.report("made an output that Java cannot hold: " + problem.getMessage());
    if (step.onFailure() == OnFailure.FAIL
        || step.hasContext()
        || stamp.origin == Stamp.NO_ORIGIN
        || step.failureTag() != null && !step.readsOriginals()) {
      throw new FerrowException(message);
    }
    failure(plan.steps.indexOf(step), stamp, message, null, 0);
  }

  @Override
  public void kept(Stamp stamp) {
    emit(stamp, oldest.originals.get(stamp.origin));
  }

  @Override
  public void failure(int stage, Stamp stamp, String message, ByteSource record, int length) {
    metrics.countError(stage);
    Step step = plan.steps.get(stage);
    if (step.failureTag() == null) {
      return;
    }
    Object input;
    try {
      input =
          step.readsOriginals()
              ? oldest.originals.get(stamp.origin)
              : failureReaders[stage].read(record, length);
    } catch (BadValueException e) {
      throw new FerrowException(message + ". Java cannot hold that record: " + e.getMessage());
    }
    downstream.emit(step.failureTag(), stamped(stamp, Tuple2.of(input, message)));
  }

  @Override
  public void watermark(long timestamp) {
    downstream.emitWatermark(timestamp);
  }

  @Override
  public void returned(ByteSource in, int keyLength) {
    returns.receive(in, keyLength, oldest.originals);
  }

  @Override
  public void dropped(long records) {
    metrics.lateRecordsDropped.inc(records);
  }

  @Override
  public void work(int stage, long rowsIn, long rowsOut, long nanos) {
    metrics.countWork(stage, rowsIn, rowsOut, nanos);
    rustNanos += nanos;
  }

  @Override
  public void end() {
    if (oldest.isTimed) {
      metrics.batchesInFlight.decrementAndGet();
      // Its time starts once the batch before it is done.
      long now = System.nanoTime();
      long nanos = Math.min(now - oldest.sentAtNanos, now - lastEndNanos);
      // A watermark or a write-back alone says nothing of the function's pace.
      if (oldest.batch.calls() > 0) {
        pace.finished(oldest.batch.calls(), Math.max(nanos, rustNanos), rustNanos);
      }
      lastEndNanos = now;
      rustNanos = 0;
    }
    oldest.batch.clear();
    oldest.originals.clear();
    oldest.repeatedRows = 0;
    spare.add(oldest);
    oldest = later.poll();
  }

  private void emit(Stamp stamp, Object value) {
    metrics.all.rowsOut.inc();
    downstream.emit(stamped(stamp, value));
  }

  private static StreamRecord<Object> stamped(Stamp stamp, Object value) {
    return stamp.hasTimestamp
        ? new StreamRecord<>(value, stamp.timestamp)
        : new StreamRecord<>(value);
  }
}
