package io.ferrow.internal.operator;

import io.ferrow.internal.protocol.Calls;
import io.ferrow.internal.protocol.Wiring;
import io.ferrow.internal.rows.BadValueException;
import io.ferrow.internal.rows.FlinkTypes;
import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.OutputTag;

/** One use of a function in a job: all that travels from the client to the TaskManagers. */
final class Plan<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  final String library;
  final String function;
  final TypeInformation<T> inputType;

  /** Null for a filter. */
  final TypeInformation<?> outputType;

  final Settings settings;

  Plan(
      String library,
      String function,
      TypeInformation<T> inputType,
      TypeInformation<?> outputType,
      Settings settings) {
    this.library = library;
    this.function = function;
    this.inputType = inputType;
    this.outputType = outputType;
    this.settings = settings;
  }

  boolean isFilter() {
    return outputType == null;
  }

  TypeInformation<?> resultType() {
    return isFilter() ? inputType : outputType;
  }

  /** Null if a failing record fails the job. */
  @SuppressWarnings("unchecked") // The tag's type was checked when the job was built.
  OutputTag<Tuple2<T, String>> failureTag() {
    return (OutputTag<Tuple2<T, String>>) settings.failureTag;
  }

  /** Null unless the function is async. */
  Calls calls() {
    return settings.calls == null || failureTag() == null
        ? settings.calls
        : settings.calls.forgiving();
  }

  void checkSize(int recordBytes) {
    if (recordBytes > settings.maxRecordBytes) {
      throw BadValueException.uncarriable(
          String.format(
              "the record takes %d bytes, and the limit is %d; raise it with withMaxRecordBytes",
              recordBytes, settings.maxRecordBytes));
    }
  }

  Wiring wiring() {
    return new Wiring(
        settings.byPosition,
        FlinkTypes.describe(inputType),
        isFilter() ? null : FlinkTypes.describe(outputType));
  }

  /** A sentence about the function, for the job's error. */
  String report(String predicate) {
    return report(function, predicate);
  }

  static String report(String function, String predicate) {
    return "Rust function " + function + " " + predicate;
  }
}
