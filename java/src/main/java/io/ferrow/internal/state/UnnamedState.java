package io.ferrow.internal.state;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.protocol.Member.Role;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.streaming.api.operators.InternalTimerService;

/**
 * Refuses to guess the order of fields in state that was restored with no names, as Java's is.
 *
 * <p>A type that the job declares says what the order is. A Rust struct does not.
 */
public final class UnnamedState {
  private final KeyedStateBackend<Object> backend;
  private final Namespace namespace;
  private final InternalTimerService<?> timers;
  private final UnaryOperator<String> report;

  /** Takes what was restored, and what makes a sentence about the function. */
  public UnnamedState(
      KeyedStateBackend<Object> backend,
      Namespace namespace,
      InternalTimerService<?> timers,
      UnaryOperator<String> report) {
    this.backend = backend;
    this.namespace = namespace;
    this.timers = timers;
    this.report = report;
  }

  /** Checks the key and each state that has entries and no names. */
  public void check(String interchangeableInKey, List<Declaration> members, FieldNames names)
      throws Exception {
    boolean hasKeys = false;
    for (Declaration member : members) {
      if (member.role != Role.SIDE_OUTPUT
          && !names.wereStored(member.name)
          && namespace.hasEntries(backend, member.name)) {
        hasKeys = true;
        if (member.interchangeable != null) {
          throw refusal(
              "the state \"" + member.name + "\"",
              member.interchangeable,
              String.format(
                  "Give the Java job's %s to .withState(\"%s\", ...)",
                  member.role == Role.MAP ? "types of keys and values" : "type", member.name));
        }
      }
    }
    if (interchangeableInKey != null
        && !names.wereStored(FieldNames.KEY)
        && (hasKeys || hasTimers())) {
      throw refusal(
          "the keys",
          interchangeableInKey,
          "Give the Java job's type to .returning(...) on the Rust function that makes the keys");
    }
  }

  private boolean hasTimers() throws Exception {
    AtomicBoolean found = new AtomicBoolean();
    timers.forEachEventTimeTimer((window, time) -> found.set(true));
    timers.forEachProcessingTimeTimer((window, time) -> found.set(true));
    return found.get();
  }

  private SchemaMismatchException refusal(String what, String fields, String fix) {
    return new SchemaMismatchException(
        report.apply(
            String.format(
                "could misread %s in the savepoint. Java stores no field names, and %s have one"
                    + " type, so they could trade places unseen. %s, which binds the Rust fields by"
                    + " name. Declare it with Types.ROW_NAMED, in the order that Java wrote.",
                what, fields, fix)));
  }
}
