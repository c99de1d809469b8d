package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Results;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.protocol.WireType;
import io.ferrow.internal.rows.BadValueException;
import io.ferrow.internal.rows.ClassCheck;
import io.ferrow.internal.rows.Codec;
import io.ferrow.internal.rows.Codecs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OutputTag;

/** Gathers records and watermarks, runs each full batch in Rust, and emits the results in order. */
final class Batcher<T, R> implements Results {
  /** Small enough to stay in the CPU's cache, and large enough to make a call from Rust cheap. */
  private static final int MAX_CHUNK_BYTES = 64 * 1024;

  private final Plan<T> plan;
  private final Session session;
  private final TypeSerializer<T> inputSerializer;
  private final Output<StreamRecord<R>> output;
  private final RustMetrics metrics;
  private final Batch batch;
  private final Codec codec;
  private final BiConsumer<T, ByteSink> writer;
  private final Codec reader;
  private final OutputTag<Tuple2<T, String>> failureTag;

  /** Copies of the batch's records, if a filter or a failure may have to emit them whole. */
  private final List<T> originals = new ArrayList<>();

  /** Why a batch was left half done. */
  private Throwable brokenBy;

  @SuppressWarnings("unchecked") // The tag's type was checked when the job was built.
  Batcher(
      Plan<T> plan,
      Session session,
      Codecs codecs,
      Output<StreamRecord<R>> output,
      RustMetrics metrics) {
    this.plan = plan;
    this.session = session;
    inputSerializer = codecs.serializer(plan.inputType);
    this.output = output;
    this.metrics = metrics;
    Settings settings = plan.settings;
    batch = new Batch(settings.batchRows);
    failureTag = (OutputTag<Tuple2<T, String>>) settings.failureTag;

    int chunkBytes = Math.min(settings.batchBytes, MAX_CHUNK_BYTES);
    WireType projection =
        session.open(plan.function, plan.wiring(), settings.parameters, chunkBytes);
    codec = codecs.of(plan.inputType, projection);
    if (plan.isFilter() || failureTag != null) {
      writer =
          (value, out) -> {
            write(value, out);
            // Whatever the object reuse setting, upstream may change the record afterwards.
            originals.add(copyOf(value));
          };
    } else {
      writer = this::write;
    }
    reader = plan.isFilter() ? null : codecs.of(plan.outputType);
  }

  private void write(T value, ByteSink out) {
    int start = out.size();
    codec.write(value, out);
    checkSize(out.size() - start);
  }

  private void checkSize(int bytes) {
    if (bytes > plan.settings.maxRecordBytes) {
      throw BadValueException.uncarriable(
          String.format(
              "the record takes %d bytes, and the limit is %d; raise it with withMaxRecordBytes",
              bytes, plan.settings.maxRecordBytes));
    }
  }

  boolean isEmpty() {
    return batch.rows() == 0;
  }

  void add(StreamRecord<T> record) {
    checkNotFailed();
    T value = record.getValue();
    try {
      batch.addRecord(value, record.hasTimestamp(), record.getTimestamp(), writer);
    } catch (BadValueException e) {
      refuse(record, e);
    } catch (RuntimeException e) {
      metrics.errors.inc();
      // A found field replaces the cause, so that it is what Flink shows as the root.
      throw ClassCheck.explain(plan.inputType, value)
          .map(found -> new FerrowException(cannotTake(found.getMessage())))
          .orElseGet(() -> new FerrowException(cannotTake(e.toString()), e));
    }
    if (batch.rows() == plan.settings.batchRows || batch.bytes() >= plan.settings.batchBytes) {
      flush();
    }
  }

  void add(Watermark watermark) {
    checkNotFailed();
    if (isEmpty()) {
      output.emitWatermark(watermark);
      return;
    }
    batch.addWatermark(watermark.getTimestamp());
    if (batch.bytes() >= plan.settings.batchBytes) {
      flush();
    }
  }

  void flush() {
    checkNotFailed();
    if (isEmpty()) {
      return;
    }
    metrics.batches.inc();
    metrics.rowsIn.inc(batch.rows());
    metrics.bytesIn.inc(batch.bytes());
    try {
      session.run(batch, this);
    } catch (RuntimeException | Error e) {
      // What a chained operator throws arrives wrapped, so this counts only the function's own.
      if (e instanceof FerrowException) {
        metrics.errors.inc();
      }
      brokenBy = e;
      throw e;
    }
    batch.clear();
    originals.clear();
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
    if (failureTag == null || problem.breaksType()) {
      throw new FerrowException(message);
    }
    // Earlier failures and watermarks go first.
    flush();
    output.collect(
        failureTag, record.copy(null).replace(Tuple2.of(copyOf(record.getValue()), message)));
  }

  @Override
  public void output(int index, ByteSource record, int length) {
    metrics.bytesOut.inc(length);
    int end = record.position() + length;
    Object value;
    try {
      checkSize(length);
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
    emit(index, originals.get(index));
  }

  @Override
  public void failure(int index, String message) {
    if (failureTag == null) {
      throw new FerrowException(message);
    }
    metrics.errors.inc();
    output.collect(failureTag, stamped(index, Tuple2.of(originals.get(index), message)));
  }

  @Override
  public void watermark(long timestamp) {
    output.emitWatermark(new Watermark(timestamp));
  }

  @Override
  public void end(long nanos) {
    metrics.rustNanos.inc(nanos);
  }

  @SuppressWarnings("unchecked") // R is the class of the operator's output type.
  private void emit(int index, Object value) {
    metrics.rowsOut.inc();
    output.collect(stamped(index, (R) value));
  }

  private <V> StreamRecord<V> stamped(int index, V value) {
    return batch.hasTimestamp(index)
        ? new StreamRecord<>(value, batch.timestamp(index))
        : new StreamRecord<>(value);
  }
}
