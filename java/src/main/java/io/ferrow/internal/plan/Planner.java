package io.ferrow.internal.plan;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;
import io.ferrow.WireRowType;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.protocol.Member;
import io.ferrow.internal.protocol.Signature;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.state.Declaration;
import io.ferrow.internal.types.DefaultOutput;
import io.ferrow.internal.types.FlinkTypes;
import io.ferrow.internal.types.TypeDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;

/** Gives each step of a pipeline its types, and binds it to the step before. */
public final class Planner {
  /** A stage is known by a byte. */
  private static final int MAX_STEPS = 256;

  private final NativeDirectory directory;

  /** Takes where the bridge may be unpacked. */
  public Planner(NativeDirectory directory) {
    this.directory = directory;
  }

  /**
   * Plans the steps of one operator, and throws if one does not fit.
   *
   * @param key null unless the first step and its stream are keyed
   */
  public Plan plan(List<Use> uses, TypeInformation<?> input, TypeInformation<?> key) {
    if (uses.size() > MAX_STEPS) {
      throw new FerrowException(
          "One operator runs up to " + MAX_STEPS + " steps; apply some separately");
    }
    List<Step> steps = new ArrayList<>();
    for (Use use : uses) {
      Step before = steps.isEmpty() ? null : steps.get(steps.size() - 1);
      Step step = before == null ? stepOf(use, input, key) : stepAfter(before, use);
      step.timeField = EventTime.fieldOf(step, steps);
      // A filter hands its records on as they came, so later steps need all of their fields.
      step.isInputWhole |= step.isFilter() && (uses.size() > 1 || step.timeField != null);
      storeInputsIfTheyFit(step);
      check(step);
      steps.add(step);
    }
    return new Plan(steps);
  }

  private static Step stepAfter(Step before, Use use) {
    if (!use.library.equals(before.use.library)) {
      throw new FerrowException(
          use.report(
              String.format(
                  "is in library %s, and %s is in %s. Steps that run as one must be in one library;"
                      + " export both from one crate, or apply them separately.",
                  use.library, before.function, before.use.library)));
    }
    if (use.signature.isKeyed()) {
      throw new SchemaMismatchException(
          use.report("has keyed state, so put .keyBy(...) before it"));
    }
    Step step = stepOf(use, before.resultType(), null);
    step.isInputWhole = true;
    step.readsOriginals = before.readsOriginals && before.isFilter();
    return step;
  }

  private static Step stepOf(Use use, TypeInformation<?> input, TypeInformation<?> key) {
    if (use.signature.sql() != null) {
      throw new SchemaMismatchException(use.report("is for SQL; load its library with RustModule"));
    }
    TypeInformation<?> output = use.settings.outputType;
    if (output == null && use.signature.kind() == Signature.Kind.REDUCE) {
      output = input;
    } else if (output == null && use.signature.defaultOutput() != null) {
      output = defaultOutput(input, use);
    }
    Step step = new Step(use, input, output, key);
    use.signature.members().forEach(member -> step.members.add(declare(member, step)));
    return step;
  }

  /**
   * Java's windows store records under the stream's type. So do Rust's, unless its struct leaves
   * some of their fields out.
   */
  private void storeInputsIfTheyFit(Step step) {
    if (step.windows == null || step.keyType == null) {
      return;
    }
    Member contents = step.use.signature.members().get(0);
    if (contents.role == Member.Role.AGGREGATING
        || step.settings.stateTypes.containsKey(contents.name)) {
      return;
    }
    Declaration ofStruct = step.members.get(0);
    step.members.set(0, declare(contents, List.of(FlinkTypes.contentOf(step.inputType)), step));
    try {
      check(step);
    } catch (SchemaMismatchException lacksFields) {
      step.members.set(0, ofStruct);
    }
  }

  /** Checks a step's types. With no bridge for this platform, its binding is left to the job. */
  public void check(Step step) {
    Bridge.tryCheck(step.use.signature, step.types(), directory);
    checkOutputClasses(step);
    checkFailureTag(step);
    checkLateTag(step);
  }

  /** A function that takes wire rows gives wire rows, where it would give Rows. */
  @SuppressWarnings("unchecked")
  private static TypeInformation<?> defaultOutput(TypeInformation<?> input, Use use) {
    TypeInformation<?> output =
        new DefaultOutput(FlinkTypes.contentOf(input), use::report)
            .build(use.signature.defaultOutput());
    if (!(input instanceof WireRowType) || FlinkTypes.tagOf(output) != Tag.ROW) {
      return output;
    }
    try {
      return WireRowType.of((TypeInformation<Row>) output);
    } catch (SchemaMismatchException e) {
      throw new SchemaMismatchException(
          use.report("needs its output type from .returning(...). " + e.getMessage()));
    }
  }

  private static Declaration declare(Member member, Step step) {
    List<TypeInformation<?>> parts = new ArrayList<>();
    if (step.settings.stateTypes.containsKey(member.name)) {
      parts.addAll(step.settings.stateTypes.get(member.name));
    } else if (step.use.signature.kind() == Signature.Kind.REDUCE) {
      parts.add(FlinkTypes.contentOf(step.inputType));
    } else if (member.isState()) {
      DefaultOutput types =
          DefaultOutput.forState(FlinkTypes.contentOf(step.inputType), step::report, member.name);
      member.defaultTypes.forEach(type -> parts.add(types.build(type)));
    }
    return declare(member, parts, step);
  }

  private static Declaration declare(Member member, List<TypeInformation<?>> parts, Step step) {
    long ttlMillis = step.settings.ttlMillis.getOrDefault(member.name, member.ttlMillis);
    return new Declaration(
        member, ttlMillis, parts, step.settings.byPosition, step.settings.evictor != null);
  }

  private static void checkOutputClasses(Step step) {
    Optional<Class<?>> unmakeable =
        step.writtenTypes().flatMap(type -> Codecs.findUnmakeable(type).stream()).findFirst();
    if (unmakeable.isPresent()) {
      throw new SchemaMismatchException(
          step.report(
              "cannot output "
                  + unmakeable.get().getName()
                  + "; use a Row, a record, or a concrete class with a public constructor that"
                  + " takes no arguments"));
    }
  }

  private static void checkLateTag(Step step) {
    if (step.settings.lateTag != null) {
      TypeDiff.requireSame(
          step.inputType,
          step.settings.lateTag.getTypeInfo(),
          step.report(
              "has late records of another type than their tag has; give that the type of its"
                  + " input."));
    }
  }

  private static void checkFailureTag(Step step) {
    if (step.settings.failureTag == null) {
      return;
    }
    TypeDiff.requireSame(
        Types.TUPLE(step.inputType, Types.STRING),
        step.settings.failureTag.getTypeInfo(),
        step.report(
            "sends failures of another type than their tag has; make it with"
                + " RustFunction.failureTag(id, type), where that is the type of its input."));
  }
}
