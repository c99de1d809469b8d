package io.ferrow.internal.plan;

import io.ferrow.internal.codec.BadValueException;
import io.ferrow.internal.protocol.Stage;
import io.ferrow.internal.protocol.TypeTree;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** The steps that one operator or one SQL call runs: all that travels to the TaskManagers. */
public final class Plan implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String library;

  /** Each takes the results of the one before it. Only the first may be keyed. */
  public final ArrayList<Step> steps;

  /** The options that are the operator's, such as its host and its batches. */
  public final Settings settings;

  Plan(List<Step> steps) {
    this.steps = new ArrayList<>(steps);
    library = first().use.library;
    settings = Settings.ofOperator(steps);
  }

  /** The plan of a SQL function, whose input Rust knows as {@code described}. */
  public static Plan ofCall(
      Use use, TypeInformation<?> input, TypeTree described, TypeInformation<?> output) {
    Step step = new Step(use, input, output, null);
    step.input = described;
    return new Plan(List.of(step));
  }

  public Step first() {
    return steps.get(0);
  }

  /** The step that makes the results, or null if all are filters. */
  public Step maker() {
    return steps.stream().filter(step -> !step.isFilter()).reduce((a, b) -> b).orElse(null);
  }

  public TypeInformation<?> resultType() {
    return steps.get(steps.size() - 1).resultType();
  }

  public boolean isKeyed() {
    return first().keyType != null;
  }

  /** Whether Java may have to emit one of its own records after Rust has seen it. */
  public boolean needsOriginals() {
    return maker() == null
        || steps.stream().anyMatch(step -> step.readsOriginals && step.failureTag() != null);
  }

  /** Its functions, for the operator's name and for errors that are no one step's. */
  public String name() {
    return steps.stream().map(step -> step.function).collect(Collectors.joining(" > "));
  }

  /** Takes, by name, the saved type of each of the keyed step's states that has had another. */
  public List<Stage> stages(Map<String, TypeTree> saved) {
    return steps.stream().map(step -> step.toStage(saved)).collect(Collectors.toList());
  }

  public void checkSize(int recordBytes) {
    if (recordBytes > settings.maxRecordBytes) {
      throw BadValueException.uncarriable(
          String.format(
              "the record takes %d bytes, and the limit is %d; raise it with withMaxRecordBytes",
              recordBytes, settings.maxRecordBytes));
    }
  }
}
