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

/** Adds an operator for some steps to a job. */
public final class Attachment {
  private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

  private Attachment() {}

  /**
   * Plans the steps for a stream, and adds their operator.
   *
   * @param earlier what this gave for the pipeline's steps before the last keyBy, or null
   */
  public static <T, R> SingleOutputStreamOperator<R> attach(
      DataStream<T> input, List<Use> uses, SingleOutputStreamOperator<?> earlier) {
    ReadableConfig job = input.getExecutionEnvironment().getConfiguration();
    Planner planner = new Planner(NativeDirectory.from(job));
    Use first = uses.get(0);
    boolean hasKey = first.signature.isKeyed() && input instanceof KeyedStream;
    Plan plan =
        planner.plan(
            uses, input.getType(), hasKey ? ((KeyedStream<?, ?>) input).getKeyType() : null);
    if (!Bridge.isAvailable()) {
      LOG.warn(
          "ferrow.jar has no bridge for this platform, so Rust function {} is checked against its"
              + " stream only when the job starts",
          plan.name());
    }
    if (first.signature.isKeyed() && !hasKey) {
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
    checkUnions(input.getTransformation(), input.getType(), first::report);

    @SuppressWarnings("unchecked")
    TypeInformation<R> resultType = (TypeInformation<R>) plan.resultType();
    RustOperator<T, R> operator = hasKey ? new KeyedOperator<>(plan) : new RustOperator<>(plan);
    DataStream<T> records = hasKey ? input : withoutChainCopy(input);
    RustResult<R> result =
        new RustResult<>(
            records.transform(plan.library + "::" + plan.name(), resultType, operator),
            plan,
            planner,
            (RustResult<?>) earlier);
    operator.result = result;
    // Set here and not on the operator, which cannot do it in Flink 2.
    ((OneInputTransformation<?, ?>) result.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    if (hasKey) {
      StateMemory.declare(
          result.getTransformation(),
          plan.first().members,
          first.settings.stateBytes,
          plan.settings.host.isWorker(),
          job);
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
