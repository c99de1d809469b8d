package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;
import io.ferrow.WireRowType;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.protocol.Member;
import io.ferrow.internal.protocol.Signature;
import io.ferrow.internal.protocol.WireType.Tag;
import io.ferrow.internal.rows.Codecs;
import io.ferrow.internal.state.Declaration;
import io.ferrow.internal.types.DefaultOutput;
import io.ferrow.internal.types.FlinkTypes;
import io.ferrow.internal.types.TypeDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.types.Row;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a function against a stream while the job is being built, and adds its operator. */
public final class Attachment {
  private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

  private Attachment() {}

  /** Implements {@link io.ferrow.RustFunction#applyTo}. */
  public static <T, R> SingleOutputStreamOperator<R> attach(
      DataStream<T> input, String library, Signature signature, Settings settings) {
    NativeDirectory directory =
        NativeDirectory.from(input.getExecutionEnvironment().getConfiguration());
    Plan<T> plan = plan(input.getType(), keyOf(input, signature), library, signature, settings);
    if (!Bridge.tryCheck(signature, plan.wiring(), directory)) {
      LOG.warn(
          "ferrow.jar has no bridge for this platform, so Rust function {} is checked against its"
              + " stream only when the job starts",
          plan.function);
    }
    if (signature.isKeyed() && plan.keyType == null) {
      throw new SchemaMismatchException(
          plan.report("has keyed state, so apply it to the result of keyBy"));
    }
    checkUnions(input.getTransformation(), input.getType(), plan::report);
    checkOutputClasses(plan);
    checkFailureTag(plan);

    @SuppressWarnings("unchecked")
    TypeInformation<R> resultType = (TypeInformation<R>) plan.resultType();
    String name = library + "::" + plan.function;
    RustOperator<T, R> operator =
        signature.isKeyed() ? new KeyedOperator<>(plan) : new RustOperator<>(plan);
    DataStream<T> records = signature.isKeyed() ? input : withoutChainCopy(input);
    RustResult<R> result =
        new RustResult<>(
            records.transform(name, resultType, operator),
            plan,
            () -> {
              Bridge.tryCheck(signature, plan.wiring(), directory);
              checkOutputClasses(plan);
            });
    operator.result = result;
    // Set here and not on the operator, which cannot do it in Flink 2.
    ((OneInputTransformation<?, ?>) result.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    return result;
  }

  /** Makes the checks that need only the stream's type. With no bridge it throws. */
  public static void check(
      TypeInformation<?> input, String library, Signature signature, Settings settings) {
    Plan<?> plan = plan(input, null, library, signature, settings);
    if (!Bridge.tryCheck(signature, plan.wiring(), NativeDirectory.from())) {
      throw new FerrowException(
          "ferrow.jar has no bridge for this platform, so the function cannot be checked here");
    }
    checkOutputClasses(plan);
    checkFailureTag(plan);
  }

  /** Readies a stream for a step of this name that, like a function's, turns records into bytes. */
  public static <T> DataStream<T> forEncoding(DataStream<T> input, String step) {
    checkUnions(input.getTransformation(), input.getType(), predicate -> step + " " + predicate);
    return withoutChainCopy(input);
  }

  /** Null unless the function and the stream are keyed. */
  private static TypeInformation<?> keyOf(DataStream<?> input, Signature signature) {
    boolean hasKey = signature.isKeyed() && input instanceof KeyedStream;
    return hasKey ? ((KeyedStream<?, ?>) input).getKeyType() : null;
  }

  private static <T> Plan<T> plan(
      TypeInformation<T> input,
      TypeInformation<?> key,
      String library,
      Signature signature,
      Settings settings) {
    if (signature.sql() != null) {
      throw new SchemaMismatchException(
          Plan.report(signature.name(), "is for SQL; load its library with RustModule"));
    }
    TypeInformation<?> output = settings.outputType;
    if (output == null && signature.defaultOutput() != null) {
      output = defaultOutput(input, signature);
    }
    Plan<T> plan = new Plan<>(library, signature.name(), input, output, key, settings);
    signature.members().forEach(member -> plan.members.add(declare(member, plan)));
    return plan;
  }

  /** A function that takes wire rows gives wire rows, where it would give Rows. */
  @SuppressWarnings("unchecked")
  private static TypeInformation<?> defaultOutput(TypeInformation<?> input, Signature signature) {
    UnaryOperator<String> report = predicate -> Plan.report(signature.name(), predicate);
    TypeInformation<?> output =
        new DefaultOutput(FlinkTypes.contentOf(input), report).build(signature.defaultOutput());
    if (!(input instanceof WireRowType) || FlinkTypes.tagOf(output) != Tag.ROW) {
      return output;
    }
    try {
      return WireRowType.of((TypeInformation<Row>) output);
    } catch (SchemaMismatchException e) {
      throw new SchemaMismatchException(
          report.apply("needs its output type from .returning(...). " + e.getMessage()));
    }
  }

  private static Declaration declare(Member member, Plan<?> plan) {
    List<TypeInformation<?>> parts = new ArrayList<>();
    if (plan.settings.stateTypes.containsKey(member.name)) {
      parts.addAll(plan.settings.stateTypes.get(member.name));
    } else if (member.isState()) {
      DefaultOutput types =
          DefaultOutput.forState(FlinkTypes.contentOf(plan.inputType), plan::report, member.name);
      member.defaultTypes.forEach(type -> parts.add(types.build(type)));
    }
    long ttlMillis = plan.settings.ttlMillis.getOrDefault(member.name, member.ttlMillis);
    return new Declaration(member, ttlMillis, parts, plan.settings.byPosition);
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

  private static void checkOutputClasses(Plan<?> plan) {
    Optional<Class<?>> unmakeable =
        plan.writtenTypes().flatMap(type -> Codecs.findUnmakeable(type).stream()).findFirst();
    if (unmakeable.isPresent()) {
      throw new SchemaMismatchException(
          plan.report(
              "cannot output "
                  + unmakeable.get().getName()
                  + "; use a Row, a record, or a concrete class with a public constructor that"
                  + " takes no arguments"));
    }
  }

  private static void checkFailureTag(Plan<?> plan) {
    if (plan.settings.failureTag == null) {
      return;
    }
    TypeDiff.requireSame(
        Types.TUPLE(plan.inputType, Types.STRING),
        plan.settings.failureTag.getTypeInfo(),
        plan.report(
            "sends failures of another type than their tag has; make it with"
                + " RustFunction.failureTag(id, stream.getType())."));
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
