package io.ferrow.internal.audit;

import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.types.Descriptions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.dag.Transformation;

/** The operators that PyFlink adds by itself, to wrap each record and to unwrap it again. */
final class PyFlinkSteps {
  /** Makes a Row of the key and the record. The key is then a Row of one field. */
  private static final String KEY_BY = "_stream_key_by_map_operator";

  /** Makes a Tuple of the record and its time, for the watermark operator that follows. */
  private static final String TIMESTAMP = "Extract-Timestamp";

  private static final Set<String> NAMES =
      Set.of(
          KEY_BY,
          TIMESTAMP,
          "Remove-Timestamp",
          "_partition_custom_map_operator",
          "_keyed_stream_values_operator");

  private PyFlinkSteps() {}

  static boolean isWrapper(Transformation<?> step) {
    return NAMES.contains(step.getName())
        || step.getInputs().stream().anyMatch(input -> input.getName().equals(TIMESTAMP));
  }

  /** The keys of each {@code key_by} that leads straight to an operator. */
  static List<TypeTree> keysOf(Transformation<?> operator) {
    Set<TypeTree> keys = new LinkedHashSet<>();
    for (Transformation<?> input : operator.getInputs()) {
      if (input.getName().equals(KEY_BY)) {
        keys.add(Descriptions.describeSerialized(input.getOutputType()).parts().get(0));
      } else if (!Edge.isOperator(input)) {
        keys.addAll(keysOf(input));
      }
    }
    return List.copyOf(keys);
  }

  /** {@code window_all} pickles a constant, and a job can do nothing about it. */
  static boolean choosesOwnKey(Transformation<?> operator) {
    return String.valueOf(operator.getDescription()).startsWith("AllWindow(");
  }

  /** All pickled streams share one type, so only an operator's default name can tell. */
  static boolean keepsType(Transformation<?> operator) {
    return Set.of("Filter", "Reduce").contains(operator.getName());
  }
}
