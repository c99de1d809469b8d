package io.ferrow.internal.restore;

import io.ferrow.RestoreVerdict;
import io.ferrow.RestoreVerdict.Outcome;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.state.UnfinishedRecords;
import io.ferrow.internal.types.TypeDiff;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Gives the verdicts on one operator of a snapshot. */
public final class Judge {
  private final Job job;
  private final StreamNode node;
  private final LocalFlink flink;

  private Judge(Job job, StreamNode node, LocalFlink flink) {
    this.job = job;
    this.node = node;
    this.flink = flink;
  }

  /** Those on all its operators, in the order of their labels. */
  public static List<RestoreVerdict> verdicts(StreamExecutionEnvironment env, Path path)
      throws IOException {
    Snapshot snapshot = new Snapshot(path);
    Job job = new Job(env);
    List<List<RestoreVerdict>> operators = new ArrayList<>();
    try (LocalFlink flink = new LocalFlink()) {
      for (OperatorState saved : snapshot.metadata.getOperatorStates()) {
        operators.add(
            new Judge(job, job.node(saved.getOperatorID()), flink).judge(snapshot, saved));
      }
    }
    return operators.stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparing(it -> it.operator))
        .collect(Collectors.toList());
  }

  private List<RestoreVerdict> judge(Snapshot snapshot, OperatorState saved) {
    boolean hasState =
        saved.getCoordinatorState() != null
            || saved.getStates().stream().anyMatch(OperatorSubtaskState::hasState);
    if (node == null) {
      String advice =
          "The job has no operator of this id, so Flink refuses the snapshot unless"
              + " --allowNonRestoredState is given. If the operator is still there, give it its old"
              + " uid, or this id with setUidHash.";
      String id = saved.getOperatorID().toHexString();
      return hasState ? List.of(new RestoreVerdict(id, null, Outcome.DROPPED, advice)) : List.of();
    }
    // Flink checks this for an operator with no state too.
    Optional<String> problem = job.parallelismProblem(saved);
    if (problem.isPresent() || !hasState) {
      return problem.stream()
          .map(reason -> verdict(null, Outcome.REFUSED, reason))
          .collect(Collectors.toList());
    }
    List<RestoreVerdict> verdicts = new ArrayList<>();
    try {
      verdicts.addAll(
          Job.isConnector(node) ? judgeConnector(saved) : judge(new Declarations(snapshot, saved)));
    } catch (Snapshot.Missing e) {
      return List.of(verdict(null, Outcome.UNKNOWN, e.getMessage()));
    } catch (IOException e) {
      return List.of(
          verdict(null, Outcome.REFUSED, "Flink cannot read the declarations of its states: " + e));
    }
    boolean hasInFlight =
        saved.getStates().stream()
            .anyMatch(
                it ->
                    it.getInputChannelState().hasState()
                        || it.getResultSubpartitionState().hasState());
    if (hasInFlight && verdicts.get(0).outcome.compareTo(Outcome.UNKNOWN) < 0) {
      verdicts.set(
          0,
          verdict(
              null,
              Outcome.UNKNOWN,
              "It has records in flight, whose type is not stored. They are misread if the type of"
                  + " its input or output has changed."));
    }
    return verdicts;
  }

  private List<RestoreVerdict> judgeConnector(OperatorState saved) {
    boolean isLost = Job.isOtherSortOfSource(node, saved);
    Stream<RestoreVerdict> states =
        saved.getStates().stream()
            .flatMap(subtask -> subtask.getManagedOperatorState().stream())
            .flatMap(handle -> handle.getStateNameToPartitionOffsets().keySet().stream())
            .distinct()
            .sorted()
            .map(
                name ->
                    isLost
                        ? verdict(
                            name,
                            Outcome.DROPPED,
                            "Another sort of source wrote it, so this one starts from its"
                                + " beginning.")
                        : verdict(name, Outcome.KEPT, ""));
    String limit = "A source or a sink is not started, so its states' types are not checked.";
    return Stream.concat(Stream.of(verdict(null, Outcome.KEPT, limit)), states)
        .collect(Collectors.toList());
  }

  private List<RestoreVerdict> judge(Declarations before) {
    String backend =
        Stream.of(job.backend, before.backend, Job.HEAP)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    if (before.backend != null && before.backend.equals(Job.HEAP) != backend.equals(Job.HEAP)) {
      return List.of(
          verdict(
              null,
              Outcome.REFUSED,
              String.format(
                  "Its state is in the own format of the backend %s, and the job has %s. `ferrow"
                      + " savepoint migrate` makes a canonical savepoint of it.",
                  before.backend, backend)));
    }
    List<RestoreVerdict> verdicts = new ArrayList<>();
    try {
      Trial trial = new Trial(job, node, backend, flink);
      for (Declared state : before.states.values()) {
        verdicts.add(judge(state, before, trial));
      }
    } catch (IOException | LocalFlink.Failure e) {
      return List.of(
          verdict(null, Outcome.UNKNOWN, "It cannot be started here: " + e.getMessage()));
    }
    Outcome worst =
        verdicts.stream()
            .map(it -> it.outcome)
            .filter(it -> it != Outcome.DROPPED)
            .max(Comparator.naturalOrder())
            .orElse(Outcome.KEPT);
    verdicts.add(
        0,
        before.hasLog && worst != Outcome.REFUSED
            ? verdict(
                null, Outcome.UNKNOWN, "The changelog backend may have further states in its log.")
            : verdict(null, worst, ""));
    return verdicts;
  }

  private RestoreVerdict judge(Declared saved, Declarations before, Trial trial)
      throws IOException {
    if (UnfinishedRecords.isTheirState(saved.name)) {
      return unfinished(saved.name);
    }
    Declarations after = trial.declarations;
    Declared now = after.states.get(saved.id());
    if (now == null) {
      return undeclared(saved, trial);
    }
    Map<String, TypeTree> savedTypes = before.rustTypesOf(saved);
    Map<String, TypeTree> types = after.rustTypesOf(now);
    if (Arrays.equals(saved.header(), now.header()) && savedTypes.equals(types)) {
      String limit = "Kryo stores no fields, so a change to its class cannot be seen.";
      return verdict(saved.name, Outcome.KEPT, saved.hasKryo() ? limit : "");
    }
    boolean hasNames = savedTypes.containsKey(saved.name) && types.containsKey(saved.name);
    String values =
        hasNames
            ? diff(savedTypes.get(saved.name), types.get(saved.name))
            : diff(SnapshotTypes.of(saved.value()), SnapshotTypes.of(now.value()));
    try {
      trial.restore(saved, savedTypes);
    } catch (LocalFlink.Failure refusal) {
      String keys =
          saved.key == null ? "" : diff(SnapshotTypes.of(saved.key), SnapshotTypes.of(now.key));
      // Ferrow's own refusal has the report.
      String report = hasNames ? "" : keys.isEmpty() ? values : "\n\nThe key differs." + keys;
      return verdict(saved.name, Outcome.REFUSED, refusal.getMessage() + report);
    }
    boolean isMigrated = saved.isRewrittenFor(now) || hasNames && !values.isEmpty();
    // The report's first part pairs the fields. The rest is about reading the old bytes unmigrated.
    return verdict(
        saved.name,
        isMigrated ? Outcome.MIGRATED : Outcome.KEPT,
        isMigrated ? values.replaceFirst("^\n+", "").split("\n\n")[0] : "");
  }

  private RestoreVerdict unfinished(String state) {
    String held = "It holds records that a slow Rust function had not finished. ";
    return Job.isRust(node)
        ? verdict(
            state,
            Outcome.UNKNOWN,
            held
                + "They are refused if its input, its key or the fields that it reads have changed,"
                + " or with no key if the parallelism has.")
        : verdict(state, Outcome.REFUSED, held + UnfinishedRecords.REMEDY + ".");
  }

  private RestoreVerdict undeclared(Declared saved, Trial trial) throws IOException {
    try {
      // Flink checks its key all the same, and the operator may refuse it by its name.
      trial.restore(saved, Map.of());
    } catch (LocalFlink.Failure refusal) {
      return verdict(saved.name, Outcome.REFUSED, refusal.getMessage());
    }
    Declarations after = trial.declarations;
    boolean hasWindows =
        after.states.values().stream().anyMatch(it -> it.name.equals("window-contents"));
    return hasWindows && saved.isInNamespace()
        ? verdict(
            saved.name,
            Outcome.KEPT,
            "A trigger declares its state at the first record, so its type is not checked.")
        : verdict(
            saved.name,
            Outcome.DROPPED,
            "The operator does not declare it when it starts. Flink keeps it, and checks its type"
                + " if it is declared later.");
  }

  private static String diff(TypeTree saved, TypeTree now) {
    return saved.equals(now) ? "" : TypeDiff.report(saved, now);
  }

  private RestoreVerdict verdict(String state, Outcome outcome, String detail) {
    return new RestoreVerdict(Job.label(node), state, outcome, detail);
  }
}
