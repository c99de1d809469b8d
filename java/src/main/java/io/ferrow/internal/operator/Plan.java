package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.WireRowType;
import io.ferrow.internal.protocol.Calls;
import io.ferrow.internal.protocol.WireType;
import io.ferrow.internal.protocol.Wiring;
import io.ferrow.internal.rows.BadValueException;
import io.ferrow.internal.state.Declaration;
import io.ferrow.internal.types.Descriptions;
import io.ferrow.internal.types.FlinkTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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

  /** Null unless the function is keyed. */
  final TypeInformation<?> keyType;

  /** A keyed function's states and side outputs. */
  final ArrayList<Declaration> members = new ArrayList<>();

  Plan(
      String library,
      String function,
      TypeInformation<T> inputType,
      TypeInformation<?> outputType,
      TypeInformation<?> keyType,
      Settings settings) {
    this.library = library;
    this.function = function;
    this.inputType = inputType;
    this.outputType = outputType;
    this.keyType = keyType;
    this.settings = settings;
  }

  boolean isFilter() {
    return outputType == null;
  }

  /** Whether the function runs in another process. */
  boolean isFar() {
    return settings.host.isFar;
  }

  TypeInformation<?> resultType() {
    return isFilter() ? inputType : outputType;
  }

  /** Null unless a failing record goes to a side output. */
  @SuppressWarnings("unchecked") // The tag's type was checked when the job was built.
  OutputTag<Tuple2<T, String>> failureTag() {
    return (OutputTag<Tuple2<T, String>>) settings.failureTag;
  }

  /** Null unless the function is async. */
  Calls calls() {
    return settings.calls == null || !settings.survivesFailures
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
    Wiring wiring =
        new Wiring(
            settings.byPosition,
            Descriptions.describe(FlinkTypes.contentOf(inputType)),
            isFilter() ? null : Descriptions.describe(FlinkTypes.contentOf(outputType)));
    if (inputType instanceof WireRowType) {
      wiring.withWholeInput();
    }
    Map<String, List<WireType>> types = new LinkedHashMap<>();
    members.forEach(member -> types.put(member.name, member.describeParts()));
    return keyType == null ? wiring : wiring.keyed(Descriptions.describe(keyType), types);
  }

  /** Every type whose values are made from Rust's bytes. */
  Stream<TypeInformation<?>> writtenTypes() {
    return Stream.concat(
            Stream.ofNullable(outputType),
            members.stream().flatMap(member -> member.parts().stream()))
        .map(FlinkTypes::contentOf);
  }

  /** Flink drops what goes to a side output that no operator reads. */
  FerrowException unreadFailures() {
    return new FerrowException(
        report(
            "sends its failures to the side output \""
                + failureTag().getId()
                + "\", which nothing in the job reads, so those records would be lost. Give"
                + " getSideOutput(tag) a sink, or call withFailuresDiscarded() in place of"
                + " withFailuresTo. A Table's insert runs as a job of its own, unless it is added"
                + " with attachAsDataStream()."));
  }

  /** A sentence about the function, for the job's error. */
  String report(String predicate) {
    return report(function, predicate);
  }

  static String report(String function, String predicate) {
    return "Rust function " + function + " " + predicate;
  }
}
