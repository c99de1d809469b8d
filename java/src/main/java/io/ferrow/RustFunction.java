package io.ferrow;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.operator.FieldKey;
import io.ferrow.internal.plan.Host;
import io.ferrow.internal.plan.Limits;
import io.ferrow.internal.plan.Members;
import io.ferrow.internal.plan.Settings;
import io.ferrow.internal.plan.Use;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.Calls;
import io.ferrow.internal.protocol.Member;
import io.ferrow.internal.protocol.RecordLimit;
import io.ferrow.internal.protocol.Signature;
import io.ferrow.internal.sql.Definition;
import io.ferrow.internal.state.FieldNames;
import io.ferrow.internal.types.DefaultOutput;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.windowing.assigners.GlobalWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.evictors.CountEvictor;
import org.apache.flink.streaming.api.windowing.evictors.Evictor;
import org.apache.flink.streaming.api.windowing.triggers.CountTrigger;
import org.apache.flink.streaming.api.windowing.triggers.PurgingTrigger;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.util.OutputTag;

/**
 * A Rust function, ready to be applied to a stream.
 *
 * <pre>{@code
 * RustFunction price = lib.function("price").withParameter("currency", "EUR");
 * DataStream<Row> priced = price.applyTo(orders);
 * }</pre>
 *
 * <p>The operator keeps the order of records and watermarks, and gives each output its input's
 * timestamp and, unless the function has a context, its RowKind. It holds no record across a
 * checkpoint, so the job's delivery guarantee is unchanged. As with any Flink function, records
 * since the last checkpoint run again after a failure.
 *
 * <p>Instances are immutable: each option returns a new function.
 */
public final class RustFunction {
  private final PackagedLibrary library;
  private final Signature signature;
  private final Settings settings;

  RustFunction(PackagedLibrary library, Signature signature, Settings settings) {
    this.library = library;
    this.signature = signature;
    this.settings = settings;
  }

  /**
   * Adds the function to the job. The result's type comes from the Rust type, or from {@link
   * #returning}; a filter keeps the type of its input. A keyed function needs the result of {@code
   * keyBy}, and a {@code uid} on its own result lets it restore a savepoint.
   *
   * @param <R> the class of the result's records: for a Rust struct {@code Row}, or {@link WireRow}
   *     if the input's are
   * @throws SchemaMismatchException if the function does not fit the stream
   */
  public <R> SingleOutputStreamOperator<R> applyTo(DataStream<?> input) {
    return new RustPipeline(this).applyTo(input);
  }

  /**
   * Applies a function of two streams. Its input is an {@code Either} of their records, or it is a
   * join or a co-group, or it has an {@code on_broadcast} function, to which the second stream is
   * broadcast. For a keyed function each stream that is not broadcast is the result of {@code
   * keyBy}.
   */
  public <R> SingleOutputStreamOperator<R> applyTo(DataStream<?> first, DataStream<?> second) {
    return new RustPipeline(this).applyTo(first, second);
  }

  /**
   * Keys the stream by these fields, as {@link RustPipeline#keyBy} does, and applies the function.
   */
  public <R> SingleOutputStreamOperator<R> applyTo(DataStream<?> input, List<String> key) {
    return applyTo(FieldKey.keyBy(input, key));
  }

  /** A pipeline in which {@code next} takes this function's results, in the same operator. */
  public RustPipeline then(RustFunction next) {
    return new RustPipeline(this).then(next);
  }

  /**
   * Starts a pipeline that shuffles this function's results, as {@link RustPipeline#keyBy} does.
   */
  public RustPipeline.Keyed keyBy(String... fields) {
    return new RustPipeline(this).keyBy(fields);
  }

  /**
   * Sets the uid of the operator that runs this function. In a pipeline, that keeps a keyed
   * function's state under one uid, whatever steps come after it.
   */
  public RustFunction withUid(String uid) {
    return with(copy -> copy.uid = requireNonNull(uid));
  }

  /** Whether it has keyed state, and so needs the result of {@code keyBy}. */
  public boolean isKeyed() {
    return signature.isKeyed();
  }

  /**
   * Gives a window function its windows: Flink's tumbling, sliding, session or global ones. Any
   * other assigner is refused.
   */
  public RustFunction inWindows(WindowAssigner<?, ?> assigner) {
    return forWindows(copy -> copy.assigner = requireNonNull(assigner));
  }

  /** Gives a window function the windows of Flink's {@code countWindow(size)}. */
  public RustFunction inCountWindows(long size) {
    return inWindows(GlobalWindows.create()).withTrigger(PurgingTrigger.of(CountTrigger.of(size)));
  }

  /** The same for {@code countWindow(size, slide)}. The function must take all the records. */
  public RustFunction inCountWindows(long size, long slide) {
    return inWindows(GlobalWindows.create())
        .withEvictor(CountEvictor.of(size))
        .withTrigger(CountTrigger.of(slide));
  }

  /** Fires the windows by one of Flink's time, count, continuous or purging triggers. */
  public RustFunction withTrigger(Trigger<?, ?> trigger) {
    return forWindows(copy -> copy.trigger = requireNonNull(trigger));
  }

  /** Gives the windows a {@code CountEvictor}. The function must take all the records. */
  public RustFunction withEvictor(Evictor<?, ?> evictor) {
    return forWindows(copy -> copy.evictor = requireNonNull(evictor));
  }

  /** Keeps an event-time window this long after its end. It fires again for each late record. */
  public RustFunction withAllowedLateness(Duration lateness) {
    checkArgument(
        !lateness.isNegative(), "The allowed lateness is at least zero, not %s", lateness);
    return forWindows(copy -> copy.latenessMillis = lateness.toMillis());
  }

  /**
   * Sends each record that is too late for its windows to a side output. Without one it is dropped,
   * and counted in {@code numLateRecordsDropped}.
   *
   * @param tag one with the type of the function's input
   */
  public RustFunction withLateRecordsTo(OutputTag<?> tag) {
    return forWindows(copy -> copy.lateTag = plain(tag));
  }

  private RustFunction forWindows(Consumer<Settings> change) {
    checkArgument(
        signature.kind() == Signature.Kind.WINDOW,
        "Rust function %s has no windows; for those, mark it with #[ferrow::window]",
        signature.name());
    return with(change);
  }

  /**
   * Has an interval join pair a left record with each right one whose time is from {@code lower}
   * through {@code upper} after its own. Either may be negative.
   */
  public RustFunction between(Duration lower, Duration upper) {
    checkArgument(
        lower.compareTo(upper) <= 0, "The lower bound %s is past the upper, %s", lower, upper);
    return forJoin(
        copy -> {
          copy.lowerMillis = lower.toMillis();
          copy.upperMillis = upper.toMillis();
        });
  }

  /** Leaves out the pairs that are exactly at the lower bound. */
  public RustFunction lowerBoundExclusive() {
    return forJoin(copy -> copy.excludesLower = true);
  }

  /** Leaves out the pairs that are exactly at the upper bound. */
  public RustFunction upperBoundExclusive() {
    return forJoin(copy -> copy.excludesUpper = true);
  }

  /**
   * Sends each record of an interval join's first stream that is behind the watermark to a side
   * output. Without one it is dropped, as in Java.
   *
   * @param tag one with the type of that stream
   */
  public RustFunction withLeftLateRecordsTo(OutputTag<?> tag) {
    return forJoin(copy -> copy.leftLateTag = plain(tag));
  }

  /** The same for the second stream. */
  public RustFunction withRightLateRecordsTo(OutputTag<?> tag) {
    return forJoin(copy -> copy.rightLateTag = plain(tag));
  }

  private RustFunction forJoin(Consumer<Settings> change) {
    checkArgument(
        signature.kind() == Signature.Kind.INTERVAL_JOIN,
        "Rust function %s has no interval; for that, mark it with #[ferrow::interval_join]",
        signature.name());
    return with(change);
  }

  /** An anonymous subclass would drag its outer object into the job. */
  private static OutputTag<?> plain(OutputTag<?> tag) {
    return new OutputTag<>(tag.getId(), tag.getTypeInfo());
  }

  /**
   * Gives each output the event time in one of its fields: milliseconds since 1970, an Instant or a
   * Timestamp. The input's watermarks go on, unless it has {@link #withWatermarks} too.
   */
  public RustFunction withTimestampsFrom(String field) {
    return with(copy -> copy.timeField = requireNonNull(field));
  }

  /**
   * Makes watermarks from the times of {@link #withTimestampsFrom}, as Flink's {@code
   * forBoundedOutOfOrderness} does. They replace the input's. If a subtask reads several partitions
   * that can drift apart, let the source make the watermarks instead.
   */
  public RustFunction withWatermarks(Duration outOfOrderness) {
    checkArgument(
        !outOfOrderness.isNegative(), "Out-of-orderness is at least zero, not %s", outOfOrderness);
    return with(copy -> copy.outOfOrdernessMillis = outOfOrderness.toMillis());
  }

  /**
   * With {@link #withWatermarks}, a subtask that has no output for this long holds no watermark
   * back.
   */
  public RustFunction withIdleness(Duration timeout) {
    return with(copy -> copy.idleness = Limits.timeout(timeout));
  }

  /** Gives a value to the function's {@code Setup}, which parses it with {@code Params::get}. */
  public RustFunction withParameter(String name, String value) {
    return withParameter(
        name, ByteSink.utf8(requireNonNull(value, "The parameter's value is null")));
  }

  /** Gives bytes, such as a model, to the function's {@code Setup}. */
  public RustFunction withParameter(String name, byte[] value) {
    checkArgument(
        signature.hasSetup(),
        "Rust function %s takes no parameters; give it a first argument that implements"
            + " ferrow::Setup",
        signature.name());
    return with(copy -> copy.parameters.put(requireNonNull(name), value.clone()));
  }

  /**
   * Pairs fields in order wherever only one side has names, as with a Tuple and a struct. Where
   * both have names, the names still decide. A POJO's order is Flink's: sorted by name.
   */
  public RustFunction byPosition() {
    return with(copy -> copy.byPosition = true);
  }

  /** Chooses the result's type in place of the Rust type's default. It binds by the same rule. */
  public RustFunction returning(TypeInformation<?> type) {
    return with(copy -> copy.outputType = requireNonNull(type));
  }

  /**
   * Chooses the type of a value state, or of the elements of a list state, in place of the Rust
   * type's default. It binds by name, and the two must have the same fields. To restore a Java
   * job's savepoint, give that job's type.
   */
  public RustFunction withState(String name, TypeInformation<?> type) {
    return withStateTypes(name, List.of(type));
  }

  /** Like {@link #withState(String, TypeInformation)}, for a map state or a broadcast state. */
  public RustFunction withState(String name, TypeInformation<?> keys, TypeInformation<?> values) {
    return withStateTypes(name, List.of(keys, values));
  }

  private RustFunction withStateTypes(String name, List<TypeInformation<?>> types) {
    Member state = Members.stateOfParts(signature, name, types.size());
    return with(copy -> copy.stateTypes.put(state.name, types));
  }

  /**
   * Restores a savepoint that holds wrong field names for a state. The stored values stay as they
   * are, and take the names of today's type by position. It does nothing to a savepoint that holds
   * any other names, so later changes are still checked.
   *
   * @param storedType the type with the wrong names, as a restore of that savepoint prints it
   */
  public RustFunction correctingNames(String state, String storedType) {
    String name = Members.state(signature, state).name;
    return with(copy -> copy.wrongTypes.put(name, requireNonNull(storedType)));
  }

  /** Like {@link #correctingNames}, for the fields of the key. */
  public RustFunction correctingKeyNames(String storedType) {
    checkArgument(isKeyed(), "Rust function %s has no key", signature.name());
    return with(copy -> copy.wrongTypes.put(FieldNames.KEY, requireNonNull(storedType)));
  }

  /** Sets how long a state's values, elements or entries last, in place of its Rust {@code ttl}. */
  public RustFunction withTtl(String state, Duration ttl) {
    String name = Members.expiringState(signature, state).name;
    checkArgument(ttl.toMillis() >= 1, "A TTL is at least a millisecond, not %s", ttl);
    return with(copy -> copy.ttlMillis.put(name, ttl.toMillis()));
  }

  /**
   * Limits the memory in which each subtask keeps state and timers in Rust. By default that is the
   * operator's share of Flink's managed memory, and at least 4 MiB. Up to 4 MiB it asks Flink for
   * no share, so RocksDB keeps all of its own. In a worker it takes no share, and the default is 32
   * MiB.
   */
  public RustFunction withStateBytes(long bytes) {
    checkArgument(isKeyed(), "Rust function %s has no keyed state", signature.name());
    checkArgument(bytes >= 0, "State takes at least 0 bytes, not %s", bytes);
    return with(copy -> copy.stateBytes = bytes);
  }

  /**
   * A tag for {@code getSideOutput}, with the default type of the Rust field of this name. A tag of
   * your own with that id chooses another type, which binds by name.
   *
   * @param <S> the class of its records: {@code Row} for a Rust struct
   */
  @SuppressWarnings("unchecked")
  public <S> OutputTag<S> sideOutput(String name) {
    TypeInformation<?> type =
        DefaultOutput.forSideOutput(predicate -> "Side output \"" + name + "\" " + predicate)
            .build(Members.sideOutput(signature, name).defaultTypes.get(0));
    return new OutputTag<>(name, (TypeInformation<S>) type);
  }

  /**
   * Sends each record that fails to a side output, whole and with its error, instead of failing the
   * job. In a keyed function it leaves no trace in state, timers or results. A panic in a function
   * with a mutable {@code Setup}, or a Java value that does not fit its declared type, still fails
   * the job. A job that does not read the side output is refused.
   *
   * @param tag a tag from {@link #failureTag}
   */
  public <T> RustFunction withFailuresTo(OutputTag<Tuple2<T, String>> tag) {
    return survivingFailures(plain(tag));
  }

  /**
   * Drops each record that {@link #withFailuresTo} would send to a side output. Only the metric
   * {@code errors} counts them.
   */
  public RustFunction withFailuresDiscarded() {
    return survivingFailures(null);
  }

  private RustFunction survivingFailures(OutputTag<?> tag) {
    return with(
        copy -> {
          copy.survivesFailures = true;
          copy.failureTag = tag;
        });
  }

  /** A tag for {@link #withFailuresTo}, whose records pair an input of this type with its error. */
  public static <T> OutputTag<Tuple2<T, String>> failureTag(
      String id, TypeInformation<T> inputType) {
    return new OutputTag<>(id, Types.TUPLE(inputType, Types.STRING));
  }

  /**
   * Runs the function in a child process of each subtask, so that a crash in it fails the task and
   * not the TaskManager.
   */
  public RustFunction inSidecar() {
    return with(copy -> copy.host = Host.SIDECAR);
  }

  /**
   * Runs the function in a {@code ferrow worker} that was started with the same jar. The token is
   * {@code ferrow.worker.token} in the TaskManager's configuration, or else its environment's
   * {@code FERROW_WORKER_TOKEN}.
   *
   * @param address {@code unix:PATH}, {@code HOST:PORT}, or a {@code PORT} on loopback, as each
   *     TaskManager sees it
   */
  public RustFunction inWorker(String address) {
    return with(copy -> copy.host = Host.worker(address));
  }

  /**
   * Fails the task if its sidecar or worker takes this long over one record. The default is five
   * minutes. Under JNI it does nothing, since a thread cannot be stopped.
   */
  public RustFunction withHangTimeout(Duration timeout) {
    return with(copy -> copy.choosing("withHangTimeout").hangTimeout = Limits.timeout(timeout));
  }

  /**
   * Lets a sidecar or a worker have this many of a subtask's batches at once. The default is 4. A
   * keyed function always has one.
   */
  public RustFunction withBatchesInFlight(int batches) {
    return with(
        copy ->
            copy.choosing("withBatchesInFlight").batchesInFlight = Limits.batchesInFlight(batches));
  }

  /**
   * Lets an async function have this many calls open in each subtask. The default is 32. They are
   * all of one batch, so more than its rows make no difference.
   */
  public RustFunction withConcurrency(int calls) {
    checkArgument(calls >= 1, "The concurrency is at least 1, not %s", calls);
    return with(copy -> copy.calls = calls().withConcurrency(calls));
  }

  /** Fails a record whose call of an async function takes longer. The default is 30 seconds. */
  public RustFunction withCallTimeout(Duration timeout) {
    return with(copy -> copy.calls = calls().withTimeout((int) Limits.timeout(timeout).toMillis()));
  }

  private Calls calls() {
    checkArgument(
        signature.isAsync(),
        "Rust function %s is not async, so it has no calls to limit",
        signature.name());
    return settings.calls;
  }

  /**
   * Sends a batch to Rust once it has this many records. By default batches grow while they come
   * back quickly, to at most 4,096, and one that turns slow ends early.
   */
  public RustFunction withBatchRows(int rows) {
    return with(copy -> copy.batchRows = Limits.batchRows(rows));
  }

  /** Sends a batch to Rust once it has this many bytes. The default is 256 KiB. */
  public RustFunction withBatchBytes(int bytes) {
    return with(copy -> copy.choosing("withBatchBytes").batchBytes = Limits.batchBytes(bytes));
  }

  /**
   * Fails a record whose input or output takes more than this many bytes. Fields that the function
   * does not read count only in a Table's row. The default is 256 MiB.
   */
  public RustFunction withMaxRecordBytes(int bytes) {
    return with(
        copy -> copy.choosing("withMaxRecordBytes").maxRecordBytes = RecordLimit.check(bytes));
  }

  /**
   * Sends a batch that is not full after this long. The default is 10 ms. Zero, or anything under a
   * millisecond, sends each record at once.
   */
  public RustFunction withFlushDelay(Duration delay) {
    return with(
        copy ->
            copy.choosing("withFlushDelay").flushDelayMillis = Limits.flushDelay(delay).toMillis());
  }

  Use use() {
    return new Use(library.name(), signature, settings);
  }

  Definition inSql() {
    return new Definition(withMaxRecordBytes(RecordLimit.MAX_BYTES).use());
  }

  private RustFunction with(Consumer<Settings> change) {
    Settings copy = settings.copy();
    change.accept(copy);
    return new RustFunction(library, signature, copy);
  }
}
