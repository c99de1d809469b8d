package io.ferrow.debugging.restore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.debugging.restore.Shapes.Edit;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.Bridge.Conversion;
import io.ferrow.internal.types.Descriptions;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What diff says of a restore is what Flink decides, for seeded random changes. Each side's POJOs
 * and enums are compiled apart, and the old snapshot is read back with the new job's classes.
 */
@Tag("portable")
class RestoreVerdictTest {
  private static final int TRIALS = 2000;
  private static final boolean IS_FLINK_2 = System.getProperty("ferrow.flink").startsWith("2");
  private static final String WRONG_VALUES = "but with wrong values";
  private static final String ONLY_FLINK_2_REFUSES = "refused by Flink 2.3";
  private static final String NEEDS_OLD_CLASSES = "the job keeps the classes";

  @TempDir private Path folder;

  /** Flink's answers, each with diff's word for it. */
  private enum Answer {
    AS_IS("as-is"),
    RECONFIGURED("migrates"),
    AFTER_MIGRATION("migrates"),
    INCOMPATIBLE("refuses");

    final String word;

    Answer(String word) {
      this.word = word;
    }

    static Answer of(TypeSerializerSchemaCompatibility<?> result) {
      if (result.isIncompatible()) {
        return INCOMPATIBLE;
      }
      if (result.isCompatibleAfterMigration()) {
        return AFTER_MIGRATION;
      }
      return result.isCompatibleAsIs() ? AS_IS : RECONFIGURED;
    }
  }

  /** A change. Where both sides are SQL, a job may hold them as internal data or not. */
  private record Trial(Shape before, Shape after, List<Edit> edits, boolean isInternal) {
    static Trial of(int number, Shapes shapes) {
      Edit first = Edit.values()[number % Edit.values().length];
      Shape before =
          Stream.generate(() -> shapes.make(shapes.any(List.of(0, 1, 2, 3)), false))
              .filter(first::fitsIn)
              .findFirst()
              .orElseThrow();
      Shape once = shapes.change(before, first);
      Edit second = shapes.any(List.of(Edit.values()));
      boolean isTwice = number % 3 == 0 && second.fitsIn(once);
      Shape after = isTwice ? shapes.change(once, second) : once;
      boolean isInternal = before.sort().isSql() && after.sort().isSql() && number % 2 == 0;
      return new Trial(
          before, after, isTwice ? List.of(first, second) : List.of(first), isInternal);
    }

    TypeInformation<?> type(Shape side, ClassLoader loader) {
      return isInternal ? InternalTypeInfo.of(side.logicalType()) : side.type(loader);
    }

    boolean hasSql() {
      return Stream.concat(before.all(), after.all()).anyMatch(shape -> shape.sort().isSql());
    }
  }

  @Test
  void seededRandomChanges() throws Exception {
    Shapes shapes = new Shapes(new Random(1));
    List<Trial> trials = new ArrayList<>();
    for (int number = 0; number < TRIALS; number++) {
      trials.add(Trial.of(number, shapes));
    }
    URL before = Classes.compile(folder.resolve("before"), trials.stream().map(Trial::before));
    URL after = Classes.compile(folder.resolve("after"), trials.stream().map(Trial::after));
    ClassLoader parent = getClass().getClassLoader();
    List<Answer> answers = new ArrayList<>();
    List<String> verdicts = new ArrayList<>();
    try (var oldJob = new URLClassLoader(new URL[] {before}, parent);
        var newJob = new URLClassLoader(new URL[] {after}, parent);
        var newJobWithUnusedClasses = new URLClassLoader(new URL[] {after, before}, parent)) {
      for (Trial trial : trials) {
        TypeInformation<?> writer = trial.type(trial.before, oldJob);
        String verdict = verdict(writer, trial.type(trial.after, newJob));
        verdicts.add(verdict);
        answers.add(check(trial, writer, verdict, newJobWithUnusedClasses));
        if (!verdict.contains(NEEDS_OLD_CLASSES)) {
          check(trial, writer, verdict, newJob);
        }
      }
    }
    Map<Answer, Long> counts =
        answers.stream().collect(groupingBy(Function.identity(), TreeMap::new, counting()));
    System.out.println("Flink's answers: " + counts);
    assertThat(counts).containsOnlyKeys(Answer.values());
    assertThat(counts.values()).allMatch(count -> count > TRIALS / 50);
    for (String rare : List.of(WRONG_VALUES, ONLY_FLINK_2_REFUSES, NEEDS_OLD_CLASSES)) {
      long count = verdicts.stream().filter(verdict -> verdict.contains(rare)).count();
      System.out.println(rare + ": " + count);
      assertThat(count).as(rare).isPositive();
    }
  }

  private static Answer check(
      Trial trial, TypeInformation<?> writer, String verdict, ClassLoader job) throws IOException {
    TypeInformation<?> reader = trial.type(trial.after, job);
    String story = "%s%nwriter: %s%nreader: %s%n%s".formatted(trial.edits, writer, reader, verdict);
    TypeSerializer<Object> serializer = serializer(reader);
    TypeSerializerSnapshot<Object> snapshot = serializer.snapshotConfiguration();
    Optional<TypeSerializerSnapshot<Object>> saved = readBack(serializer(writer), job);

    Answer answer =
        saved.map(snapshot::resolveSchemaCompatibility).map(Answer::of).orElse(Answer.INCOMPATIBLE);
    assertThat(verdict).as(story).startsWith(answer.word);
    assertThat(verdict.contains("as the key of a stream it is refused"))
        .as(story)
        .isEqualTo(answer == Answer.AFTER_MIGRATION);
    if (answer == Answer.INCOMPATIBLE) {
      return answer;
    }

    // A SQL type's serializers differ even in what has no effect, such as a whole row's NOT NULL.
    boolean hasOtherSerializer =
        answer == Answer.AS_IS
            && !trial.hasSql()
            && !saved.get().restoreSerializer().equals(snapshot.restoreSerializer());
    if (hasOtherSerializer || trial.edits.equals(List.of(Edit.SWAP_ROW_NAMES))) {
      assertThat(verdict).as(story).contains(WRONG_VALUES);
    }

    // The state backends ask through this class, which in Flink 2 has rules of its own and alters
    // the snapshot.
    var provider = StateSerializerProvider.fromPreviousSerializerSnapshot(saved.get());
    boolean isExcepted = IS_FLINK_2 && verdict.contains(ONLY_FLINK_2_REFUSES);
    assertThat(Answer.of(provider.registerNewSerializerForRestoredState(serializer)))
        .as(story)
        .isEqualTo(isExcepted ? Answer.INCOMPATIBLE : answer);
    return answer;
  }

  /** The snapshot as the new job finds it, unless it cannot make the old serializer from it. */
  private static Optional<TypeSerializerSnapshot<Object>> readBack(
      TypeSerializer<Object> old, ClassLoader job) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(256);
    TypeSerializerSnapshot.writeVersionedSnapshot(out, old.snapshotConfiguration());
    try {
      TypeSerializerSnapshot<Object> saved =
          TypeSerializerSnapshot.readVersionedSnapshot(
              new DataInputDeserializer(out.getCopyOfBuffer()), job);
      saved.restoreSerializer();
      return Optional.of(saved);
    } catch (IOException | IllegalStateException classOrConstantIsGone) {
      return Optional.empty();
    }
  }

  @SuppressWarnings("unchecked")
  private static TypeSerializer<Object> serializer(TypeInformation<?> type) {
    return (TypeSerializer<Object>) type.createSerializer(new SerializerConfigImpl());
  }

  /** The bridge gives the command's report, without a process for each trial. */
  private static String verdict(TypeInformation<?> writer, TypeInformation<?> reader) {
    byte[] written = Descriptions.describe(writer).encode();
    byte[] read = Descriptions.describe(reader).encode();
    String report = new String(Bridge.convert(Conversion.DIFF, written, read, 0), UTF_8);
    return report.split("\nrestoring state: ")[1];
  }
}
