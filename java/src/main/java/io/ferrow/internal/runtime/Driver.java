package io.ferrow.internal.runtime;

import io.ferrow.FerrowException;
import io.ferrow.internal.codec.BadValueException;
import io.ferrow.internal.codec.ClassCheck;
import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Step;
import io.ferrow.internal.plan.Subtask;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.Bound;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.CacheWatcher;
import io.ferrow.internal.protocol.Packs;
import io.ferrow.internal.protocol.Returned;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.protocol.Shuffle.Release;
import io.ferrow.internal.protocol.Stage.OnFailure;
import io.ferrow.internal.protocol.Store;
import io.ferrow.internal.protocol.Transport;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.registry.RegistryClient;
import io.ferrow.internal.wire.WireCodec;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;

/** Runs a plan for one subtask: gathers records and watermarks, and sends each batch to Rust. */
public final class Driver implements AutoCloseable {
  public final RustMetrics metrics;
  public final Bound bound;
  public final ReturnQueue returns;

  private final Plan plan;
  private final Session session;
  private final TypeSerializer<Object> inputSerializer;
  private final Downstream downstream;
  private final Pace pace;
  private final Emitter emitter;
  private final Consumer<Batch> exchange;
  private final Codec codec;
  private final BiConsumer<Object, ByteSink> writer;
  private final Backlog backlog;
  private final boolean needsWatermarks;

  private OpenBatch filling = new OpenBatch();

  /** Gives the batch, with any event that must come first. */
  private Supplier<Batch> started = this::filling;

  /** Long ago, until a batch has been full. */
  private long lastFullAtNanos = System.nanoTime() - Long.MAX_VALUE / 2;

  /** Why a batch was left half done. */
  private Throwable brokenBy;

  /** Opens the plan, and takes over {@code transport} even if that fails. */
  public Driver(
      Plan plan,
      Transport transport,
      Codecs codecs,
      Subtask subtask,
      MetricGroup group,
      Downstream downstream) {
    this.plan = plan;
    this.downstream = downstream;
    session = new Session(transport, plan.library);
    Step first = plan.first();
    try {
      session.reportTo(new OwnMetrics(subtask.ownMetrics, plan.name()));
      session.lookUpIn(new RegistryClient(plan.settings.registry, plan.name()));
      bound = plan.open(session, subtask);
      metrics = new RustMetrics(group, plan);
      pace = Pace.of(plan);
      returns = new ReturnQueue(plan, this, pace);
      emitter = new Emitter(plan, codecs, downstream, metrics, pace, returns);
      inputSerializer = codecs.serializer(first.inputType);
      TypeTree projection = bound.ofInput();
      codec =
          WireCodec.orElse(first.inputType, codecs, () -> codecs.of(first.inputType, projection));
    } catch (RuntimeException | Error e) {
      try (session) {
        throw e;
      }
    }
    backlog = new Backlog(plan.sendsPacks());
    needsWatermarks = plan.needsWatermarks();
    exchange = session.exchangeFor(emitter);
    writer = plan.needsOriginals() ? this::writeAndKeep : this::write;
  }

  private void write(Object value, ByteSink out) {
    int start = out.size();
    codec.write(value, out);
    plan.checkSize(out.size() - start);
  }

  private void writeAndKeep(Object value, ByteSink out) {
    write(value, out);
    // Whatever the object reuse setting, upstream may change the record afterwards.
    filling.originals.add(copyOf(value));
  }

  /** Gives the first step its state, and the start of each batch. */
  public void serve(Store store, CacheWatcher cache, Supplier<Batch> startedBatch, Feeder feeder) {
    returns.feeder = feeder;
    session.serve(store, cache);
    started = startedBatch;
  }

  /** The batch that records go to, until it is sent. */
  public Batch filling() {
    return filling.batch;
  }

  public boolean isEmpty() {
    return filling.batch.bytes() == 0;
  }

  /** Whether records wait for {@link #send}, here or in the plan's shuffle. */
  public boolean hasUnsent() {
    return !isEmpty() || backlog.hasRecords();
  }

  public boolean hasBatchesInFlight() {
    return !emitter.isIdle();
  }

  public long nanosSinceFullBatch() {
    return System.nanoTime() - lastFullAtNanos;
  }

  public void add(StreamRecord<?> record) {
    gather(record);
    sendIfFull();
  }

  /** Sends the batch if a pack would take it past the size that the job has fixed. */
  public void makeRoomFor(byte[] pack) {
    Integer mostRows = plan.settings.batchRows;
    if (mostRows != null && filling.batch.rows() + Packs.rows(pack) > mostRows) {
      backlog.grow();
      transmit();
    }
  }

  /** Adds the records of a shuffle that Rust has packed. */
  public void addPack(byte[] pack) {
    checkNotFailed();
    makeRoomFor(pack);
    filling.batch.addPack(pack);
    sendIfFull();
  }

  void addAgain(Returned record, boolean hasOriginal) {
    filling.batch.addReturned(record);
    filling.repeatedRows++;
    if (hasOriginal) {
      filling.originals.add(record.original);
    }
    sendIfFull();
  }

  /** Has Rust run what comes next, or return it. The batch must be empty. */
  void setIntake(boolean isOpen) {
    filling.batch.addIntake(isOpen);
    transmit();
    emitAll();
  }

  /**
   * Runs the plan on one record, and waits for its results. The plan is neither keyed nor async.
   */
  public void call(Object value) {
    gather(new StreamRecord<>(value));
    try {
      emitter.expect(filling, false);
      exchange.accept(filling.batch);
    } catch (RuntimeException | Error e) {
      brokenBy = e;
      throw e;
    }
    filling = emitter.emptyBatch();
  }

  private void gather(StreamRecord<?> record) {
    checkNotFailed();
    Object value = record.getValue();
    try {
      filling.batch.addRecord(value, record.hasTimestamp(), record.getTimestamp(), writer);
    } catch (BadValueException e) {
      refuse(record, e);
    } catch (RuntimeException e) {
      metrics.countError(0);
      // A found field replaces the cause, so that it is what Flink shows as the root.
      throw ClassCheck.explain(plan.first().inputType, value)
          .map(found -> new FerrowException(cannotTake(found.getMessage())))
          .orElseGet(() -> new FerrowException(cannotTake(e.toString()), e));
    }
  }

  public void addWatermark(long timestamp) {
    checkNotFailed();
    if (returns.isEmpty()) {
      returns.feeder.advanceTo(timestamp);
    }
    if (isEmpty() && emitter.isIdle() && returns.isEmpty() && !needsWatermarks) {
      downstream.emitWatermark(timestamp);
      return;
    }
    started.get().addWatermark(timestamp);
    sendIfFull();
  }

  /** Has the step that makes watermarks give one for the records so far. */
  public void tick() {
    started.get().addTick();
    send();
  }

  public void sendIfFull() {
    if (filling.batch.calls() >= pace.rows() || filling.batch.bytes() >= plan.settings.batchBytes) {
      backlog.grow();
      transmit();
      lastFullAtNanos = System.nanoTime();
    }
  }

  /** Sends what has been gathered, and waits until there is room for another batch. */
  public void send() {
    send(Release.RECORDS);
  }

  private void send(Release release) {
    if (!isEmpty()) {
      backlog.grow();
    }
    if (backlog.release(release)) {
      started.get().addRelease(release);
    }
    transmit();
  }

  private void transmit() {
    if (isEmpty()) {
      return;
    }
    metrics.batches.inc();
    metrics.all.rowsIn.inc(filling.batch.rows() - filling.repeatedRows);
    metrics.bytesIn.inc(filling.batch.bytes());
    guarded(
        () -> {
          emitter.expect(filling, true);
          session.send(filling.batch, emitter);
          session.receive(pace.inFlight() - 1);
        });
    filling = emitter.emptyBatch();
  }

  /** Emits the results that have come. */
  public void emitReady() {
    guarded(() -> session.receive(Integer.MAX_VALUE));
  }

  /** Waits for the results of every batch that has been sent, and emits them. */
  public void emitAll() {
    guarded(
        () -> {
          session.receive(0);
          if (hasBatchesInFlight()) {
            throw new FerrowException("Rust function " + plan.name() + " left a batch unfinished");
          }
        });
  }

  void sendAndWait() {
    send();
    emitAll();
  }

  /** Leaves nothing in the driver but what Rust has returned. */
  public void flush() {
    send(Release.ALL);
    emitAll();
  }

  /** Leaves nothing in the driver, however long that takes. */
  public void drain() {
    flush();
    while (!returns.isEmpty()) {
      returns.resend(Long.MAX_VALUE);
      flush();
    }
  }

  /** Emits a marker after the results of every record so far, which may be later. */
  public void mark(boolean isIdle, Runnable emit) {
    send(isIdle ? Release.ALL_FOR_GOOD : Release.ALL);
    emitAll();
    if (returns.isEmpty()) {
      emit.run();
    } else {
      returns.addMarker(() -> mark(isIdle, emit));
    }
  }

  private void guarded(Runnable work) {
    checkNotFailed();
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      // What a chained operator throws arrives wrapped, so this counts only the plan's own.
      if (e instanceof FerrowException) {
        metrics.all.errors.inc();
      }
      brokenBy = e;
      throw e;
    }
  }

  /** Takes note of a failure that has left the batch unfit to send. */
  public FerrowException broken(FerrowException failure) {
    metrics.countError(0);
    brokenBy = failure;
    return failure;
  }

  /** A caller may swallow an exception. Going on would then lose, repeat or confuse records. */
  private void checkNotFailed() {
    if (brokenBy != null) {
      ExceptionUtils.rethrow(brokenBy);
    }
  }

  /** Flink's copy of a positional Row answers by name too. */
  private Object copyOf(Object value) {
    return value == null ? null : inputSerializer.copy(codec.positional(value));
  }

  private String cannotTake(String problem) {
    String input = plan.first().use.signature.sql() == null ? "a record" : "its arguments";
    return plan.first().report("cannot take " + input + ": " + problem);
  }

  /** Deals with a record that cannot be written into the batch. */
  private void refuse(StreamRecord<?> record, BadValueException problem) {
    metrics.countError(0);
    String message = cannotTake(problem.getMessage());
    OnFailure onFailure = plan.first().onFailure();
    if (onFailure == OnFailure.FAIL || problem.breaksType()) {
      throw new FerrowException(message);
    }
    if (onFailure == OnFailure.DIVERT) {
      // Earlier failures and watermarks go first.
      drain();
      Object failure = Tuple2.of(copyOf(record.getValue()), message);
      downstream.emit(plan.first().failureTag(), record.copy(null).replace(failure));
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
