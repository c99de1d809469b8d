package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Planner;
import io.ferrow.internal.plan.Use;
import io.ferrow.internal.protocol.Signature;
import io.ferrow.internal.state.StateMemory;
import io.ferrow.internal.types.TypeDiff;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds a pipeline's operators to a job. */
public final class Attachment {
  private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

  private final ReadableConfig job;
  private final Planner planner;

  /** The last operator that has been added, or null. */
  private RustResult<?> earlier;

  private Attachment(ReadableConfig job) {
    this.job = job;
    planner = new Planner(NativeDirectory.from(job));
  }

  /** Plans each segment for the stream or the segment before it, and gives the last's results. */
  @SuppressWarnings("unchecked") // Each stream has the type that its plan was made for.
  public static <R> SingleOutputStreamOperator<R> attach(
      DataStream<?> input, List<Segment> segments) {
    Attachment attachment = new Attachment(input.getExecutionEnvironment().getConfiguration());
    DataStream<Object> stream = (DataStream<Object>) input;
    Segment segment = segments.get(0);
    if (segment.uses.get(0).signature.isKeyOptional() && !(input instanceof KeyedStream)) {
      segment = new Segment(List.of(), segment.uses);
      stream = FieldKey.of(input.getType(), segment.key).applyTo(stream);
    }
    TypeInformation<?> keyType =
        stream instanceof KeyedStream ? ((KeyedStream<?, ?>) stream).getKeyType() : null;
    Plan plan = attachment.plan(segment, input.getType(), keyType);
    checkUnions(input.getTransformation(), input.getType(), plan.first()::report);

    for (Segment next : segments.subList(1, segments.size())) {
      FieldKey<Object> key = FieldKey.of(plan.resultType(), next.key);
      Plan receiver = attachment.plan(next, plan.resultType(), key.type);
      if (key.isPackable && !receiver.first().hasDynamicGap()) {
        plan.sendPacksTo(receiver, key.positions());
        DataStream<?> packs =
            attachment.<byte[]>add(stream, segment, plan).keyBy(new PackKey(key.type), key.type);
        stream = (DataStream<Object>) packs;
      } else {
        stream = key.applyTo(attachment.add(stream, segment, plan));
      }
      segment = next;
      plan = receiver;
    }
    return attachment.add(stream, segment, plan);
  }

  /** Takes null for a stream with no key. */
  private Plan plan(Segment segment, TypeInformation<?> input, TypeInformation<?> key) {
    Use first = segment.uses.get(0);
    Plan plan = planner.plan(segment.uses, input, first.signature.isKeyed() ? key : null);
    if (!Bridge.isAvailable()) {
      LOG.warn(
          "ferrow.jar has no bridge for this platform, so Rust function {} is checked against its"
              + " stream only when the job starts",
          plan.name());
    }
    if (first.signature.isKeyed() && key == null) {
      throw new SchemaMismatchException(
          first.report("has keyed state, so apply it to the result of keyBy"));
    }
    if (first.signature.kind() == Signature.Kind.REDUCE
        && job.get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.STREAMING
        && !job.get(ExecutionOptions.USE_BATCH_STATE_BACKEND)) {
      throw new FerrowException(
          first.report(
              "cannot tell where a key ends in BATCH mode; turn on "
                  + ExecutionOptions.USE_BATCH_STATE_BACKEND.key()));
    }
    return plan;
  }

  private <R> SingleOutputStreamOperator<R> add(
      DataStream<Object> input, Segment segment, Plan plan) {
    @SuppressWarnings("unchecked")
    TypeInformation<R> type = (TypeInformation<R>) plan.streamType();
    RustOperator<Object, R> operator =
        plan.isKeyed() ? new KeyedOperator<>(plan) : new RustOperator<>(plan);
    DataStream<Object> records = plan.isKeyed() ? input : withoutChainCopy(input);
    RustResult<R> result =
        new RustResult<>(
            records.transform(plan.library + "::" + plan.name(), type, operator),
            plan,
            planner,
            earlier);
    operator.result = result;
    earlier = result;
    // Set here and not on the operator, which cannot do it in Flink 2.
    ((OneInputTransformation<?, ?>) result.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    if (plan.isKeyed()) {
      StateMemory.declare(
          result.getTransformation(),
          plan.first().members,
          plan.first().settings.stateBytes,
          plan.settings.host.isWorker(),
          job);
    }
    if (segment.hasOneKey()) {
      result.forceNonParallel();
    }
    return plan.settings.uid == null ? result : result.uid(plan.settings.uid);
  }

  /** Readies a stream for a step of this name that, like a function's, turns records into bytes. */
  public static <T> DataStream<T> forEncoding(DataStream<T> input, String step) {
    checkUnions(input.getTransformation(), input.getType(), predicate -> step + " " + predicate);
    return withoutChainCopy(input);
  }

  /** Flink unites Rows whatever their names, and reads them all under those of the first stream. */
  private static void checkUnions(
      Transformation<?> step, TypeInformation<?> type, UnaryOperator<String> report) {
    TypeDiff.requireSame(
        step.getOutputType(),
        type,
        report.apply(
            "reads a union whose streams name their fields differently, and Flink pairs them by"
                + " position; map them to one type before the union."));
    if (step instanceof UnionTransformation || step instanceof PartitionTransformation) {
      step.getInputs().forEach(earlier -> checkUnions(earlier, type, report));
    }
  }

  /**
   * Gives the stream an {@link UncopiedType}. A partition step adds no node to the job, and with no
   * partitioner it leaves the choice to the steps before it, or to Flink.
   */
  private static <T> DataStream<T> withoutChainCopy(DataStream<T> input) {
    Transformation<T> retyped = new PartitionTransformation<>(input.getTransformation(), null);
    retyped.setOutputType(new UncopiedType<>(input.getType()));
    return new DataStream<>(input.getExecutionEnvironment(), retyped);
  }
}
