package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.protocol.WireType;
import io.ferrow.internal.rows.BadValueException;
import io.ferrow.internal.rows.ClassCheck;
import io.ferrow.internal.rows.Codec;
import io.ferrow.internal.rows.Codecs;
import io.ferrow.internal.wire.WireCodec;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;

/** Gathers records and watermarks, and sends each full batch to Rust. */
final class Batcher<T, R> {
  private final Plan<T> plan;
  private final Session session;
  private final TypeSerializer<T> inputSerializer;
  private final Output<StreamRecord<R>> output;
  private final RustMetrics metrics;
  private final Pace pace;
  private final Emitter<T, R> emitter;
  private final Codec codec;
  private final BiConsumer<T, ByteSink> writer;

  private Flight<T> filling;

  /** Long ago, until a batch has been full. */
  private long lastFullAtNanos = System.nanoTime() - Long.MAX_VALUE / 2;

  /** Why a batch was left half done. */
  private Throwable brokenBy;

  Batcher(
      Plan<T> plan,
      Session session,
      WireType projection,
      Codecs codecs,
      Pace pace,
      Output<StreamRecord<R>> output,
      RustMetrics metrics) {
    this.plan = plan;
    this.session = session;
    inputSerializer = codecs.serializer(plan.inputType);
    this.output = output;
    this.metrics = metrics;
    this.pace = pace;
    emitter = new Emitter<>(plan, codecs, output, metrics, pace);
    filling = emitter.emptyFlight();

    codec = WireCodec.orElse(plan.inputType, () -> codecs.of(plan.inputType, projection));
    if (plan.isFilter() || plan.failureTag() != null) {
      writer =
          (value, out) -> {
            write(value, out);
            // Whatever the object reuse setting, upstream may change the record afterwards.
            filling.originals.add(copyOf(value));
          };
    } else {
      writer = this::write;
    }
  }

  private void write(T value, ByteSink out) {
    int start = out.size();
    codec.write(value, out);
    plan.checkSize(out.size() - start);
  }

  /** The batch that records go to, until it is sent. */
  Batch filling() {
    return filling.batch;
  }

  boolean isEmpty() {
    return filling.batch.bytes() == 0;
  }

  boolean hasBatchesInFlight() {
    return !emitter.isIdle();
  }

  long nanosSinceFullBatch() {
    return System.nanoTime() - lastFullAtNanos;
  }

  void add(StreamRecord<T> record) {
    checkNotFailed();
    T value = record.getValue();
    try {
      filling.batch.addRecord(value, record.hasTimestamp(), record.getTimestamp(), writer);
    } catch (BadValueException e) {
      refuse(record, e);
    } catch (RuntimeException e) {
      metrics.errors.inc();
      // A found field replaces the cause, so that it is what Flink shows as the root.
      throw ClassCheck.explain(plan.inputType, value)
          .map(found -> new FerrowException(cannotTake(found.getMessage())))
          .orElseGet(() -> new FerrowException(cannotTake(e.toString()), e));
    }
    sendIfFull();
  }

  void add(Watermark watermark) {
    checkNotFailed();
    if (isEmpty() && emitter.isIdle()) {
      output.emitWatermark(watermark);
      return;
    }
    filling.batch.addWatermark(watermark.getTimestamp());
    sendIfFull();
  }

  void sendIfFull() {
    if (filling.batch.calls() >= pace.rows() || filling.batch.bytes() >= plan.settings.batchBytes) {
      send();
      lastFullAtNanos = System.nanoTime();
    }
  }

  /** Sends what has been gathered, and waits until there is room for another batch. */
  void send() {
    if (isEmpty()) {
      return;
    }
    metrics.batches.inc();
    metrics.rowsIn.inc(filling.batch.rows());
    metrics.bytesIn.inc(filling.batch.bytes());
    guarded(
        () -> {
          emitter.expect(filling);
          session.send(filling.batch, emitter);
          session.receive(pace.inFlight() - 1);
        });
    filling = emitter.emptyFlight();
  }

  /** Emits the results that have come. */
  void emitReady() {
    guarded(() -> session.receive(Integer.MAX_VALUE));
  }

  /** Waits for the results of every batch that has been sent, and emits them. */
  void emitAll() {
    guarded(() -> session.receive(0));
  }

  /** Leaves nothing in the operator. */
  void flush() {
    send();
    emitAll();
  }

  private void guarded(Runnable exchange) {
    checkNotFailed();
    try {
      exchange.run();
    } catch (RuntimeException | Error e) {
      // What a chained operator throws arrives wrapped, so this counts only the function's own.
      if (e instanceof FerrowException) {
        metrics.errors.inc();
      }
      brokenBy = e;
      throw e;
    }
  }

  /** Takes note of a failure that has left the batch unfit to send. */
  FerrowException broken(FerrowException failure) {
    metrics.errors.inc();
    brokenBy = failure;
    return failure;
  }

  /** An upstream function may swallow an exception. Going on would then lose or repeat records. */
  private void checkNotFailed() {
    if (brokenBy != null) {
      ExceptionUtils.rethrow(brokenBy);
    }
  }

  /** Flink's copy of a positional Row answers by name too. */
  @SuppressWarnings("unchecked")
  private T copyOf(T value) {
    return value == null ? null : inputSerializer.copy((T) codec.positional(value));
  }

  private String cannotTake(String problem) {
    return plan.report("cannot take a record: " + problem);
  }

  /** Deals with a record that cannot be written into the batch. */
  private void refuse(StreamRecord<T> record, BadValueException problem) {
    metrics.errors.inc();
    String message = cannotTake(problem.getMessage());
    if (!plan.settings.survivesFailures || problem.breaksType()) {
      throw new FerrowException(message);
    }
    if (plan.failureTag() == null) {
      return;
    }
    // Earlier failures and watermarks go first.
    flush();
    output.collect(
        plan.failureTag(),
        record.copy(null).replace(Tuple2.of(copyOf(record.getValue()), message)));
  }
}
