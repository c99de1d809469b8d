package io.ferrow.internal.operator;

import io.ferrow.SchemaMismatchException;
import io.ferrow.WireRow;
import io.ferrow.internal.plan.Step;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OutputTag;

/**
 * Finds a job that takes a function's results for another class than they have.
 *
 * <p>The compiler lets {@code applyTo} be assigned to a stream of anything.
 */
final class ResultClass {
  /** The methods of Flink's function interfaces whose first parameter is the record. */
  private static final Set<String> RECORD_METHODS =
      Set.of("map", "flatMap", "filter", "processElement", "getKey");

  private static final Pattern CAST = Pattern.compile("(\\S+) cannot be cast to (?:class )?(\\S+)");

  private ResultClass() {}

  /** Checks the steps that read the results. Behind a shuffle their error could not be caught. */
  static void checkReaders(Step maker, List<Transformation<?>> steps) {
    Class<?> given = maker.outputType.getTypeClass();
    for (Transformation<?> step : steps) {
      // The very object that the plan holds is the type of every step that passes the results on.
      if (step instanceof OneInputTransformation
          && ((OneInputTransformation<?, ?>) step).getInputType() == maker.outputType) {
        for (Object function : functionsOf((OneInputTransformation<?, ?>) step)) {
          List<Class<?>> taken = recordClassesOf(function);
          if (!taken.isEmpty() && taken.stream().noneMatch(it -> mayBe(given, it))) {
            throw refusal(
                maker, null, given, "the step \"" + step.getName() + "\"", taken.get(0).getName());
          }
        }
      }
    }
  }

  /** The class of a Map's type is the interface, and its records are of a class that has it. */
  private static boolean mayBe(Class<?> given, Class<?> taken) {
    return taken.isAssignableFrom(given) || given.isAssignableFrom(taken);
  }

  private static List<Object> functionsOf(OneInputTransformation<?, ?> step) {
    Object factory = step.getOperatorFactory();
    Object function =
        factory instanceof UdfStreamOperatorFactory
            ? ((UdfStreamOperatorFactory<?>) factory).getUserFunction()
            : null;
    return Stream.concat(Stream.ofNullable(function), Stream.ofNullable(step.getStateKeySelector()))
        .collect(Collectors.toList());
  }

  /** What a function's methods take, if that can be told. */
  private static List<Class<?>> recordClassesOf(Object function) {
    Class<?> type = function.getClass();
    List<Class<?>> declared =
        Stream.of(type.getMethods())
            .filter(it -> RECORD_METHODS.contains(it.getName()) && it.getParameterCount() > 0)
            .filter(it -> !it.isBridge())
            .<Class<?>>map(it -> it.getParameterTypes()[0])
            .collect(Collectors.toList());
    if (declared.isEmpty() || !type.isSynthetic()) {
      return declared;
    }
    // A lambda's class has erased parameters, and its serialized form the real ones.
    try {
      Method writeReplace = type.getDeclaredMethod("writeReplace");
      writeReplace.setAccessible(true);
      String method =
          ((SerializedLambda) writeReplace.invoke(function)).getInstantiatedMethodType();
      return List.of(
          MethodType.fromMethodDescriptorString(method, type.getClassLoader()).parameterType(0));
    } catch (ReflectiveOperationException notALambda) {
      return declared;
    }
  }

  /**
   * What to throw for an exception that came back from downstream when {@code value} was emitted.
   *
   * @param side null for the main output
   */
  static RuntimeException explain(
      Step maker, OutputTag<?> side, Object value, RuntimeException downstream) {
    Matcher cast =
        CAST.matcher(
            ExceptionUtils.findThrowable(downstream, ClassCastException.class)
                .map(Throwable::getMessage)
                .orElse(""));
    // Downstream has Strings and numbers of its own to cast.
    boolean isRecord = value instanceof Row || value instanceof Tuple || value instanceof WireRow;
    if (!isRecord || !cast.find() || !cast.group(1).equals(value.getClass().getName())) {
      return downstream;
    }
    // Not as its cause, since Flink shows the root first.
    RuntimeException refusal =
        refusal(maker, side, value.getClass(), "a later step", cast.group(2));
    refusal.addSuppressed(downstream);
    return refusal;
  }

  private static SchemaMismatchException refusal(
      Step maker, OutputTag<?> side, Class<?> given, String reader, String taken) {
    String type = "TypeInformation.of(" + taken.replaceFirst(".*[.$]", "") + ".class)";
    return new SchemaMismatchException(
        maker.report(
            String.format(
                "gives records of class %s%s, but %s takes them for %s. %s",
                given.getName(),
                side == null ? "" : " to its side output \"" + side.getId() + "\"",
                reader,
                taken,
                side == null
                    ? "Call .returning(" + type + ") before applyTo."
                    : "Read it with an OutputTag of that id and " + type + ".")));
  }
}
