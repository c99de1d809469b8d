package io.ferrow.internal.plan;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Checks a step's options for timestamps and watermarks. */
final class EventTime {
  private static final Set<Tag> TIMES = Set.of(Tag.LONG, Tag.INSTANT, Tag.TIMESTAMP);

  private EventTime() {}

  /** The position of the field that holds a result's event time, or null if there is none. */
  static Integer fieldOf(Step step, List<Step> earlier) {
    Settings settings = step.settings;
    if (settings.idleness != null && settings.outOfOrdernessMillis == null) {
      throw new FerrowException(step.report("has withIdleness, which needs withWatermarks"));
    }
    if (settings.outOfOrdernessMillis != null) {
      if (settings.timeField == null) {
        throw new FerrowException(
            step.report("has withWatermarks, which needs withTimestampsFrom"));
      }
      if (earlier.stream().anyMatch(it -> it.settings.outOfOrdernessMillis != null)) {
        throw new FerrowException(
            step.report("makes watermarks, as an earlier step of its operator does; keep one"));
      }
    }
    return settings.timeField == null ? null : positionOf(settings.timeField, step);
  }

  private static int positionOf(String field, Step step) {
    TypeInformation<?> type = FlinkTypes.contentOf(step.resultType());
    String problem = "cannot take its timestamps from the field " + field + ": ";
    if (!FlinkTypes.hasFields(type)) {
      throw new SchemaMismatchException(
          step.report(problem + "its output must be a Row, a Tuple or a POJO, and is " + type));
    }
    List<String> names = FlinkTypes.fieldNames(type);
    if (!names.contains(field)) {
      throw new SchemaMismatchException(step.report(problem + "its output has only " + names));
    }
    TypeInformation<?> time = FlinkTypes.partsOf(type).get(names.indexOf(field));
    if (!TIMES.contains(FlinkTypes.tagOf(time))) {
      throw new SchemaMismatchException(
          step.report(
              problem
                  + "that is "
                  + time
                  + "; use milliseconds since 1970 as an i64, or an Instant"));
    }
    return names.indexOf(field);
  }
}
