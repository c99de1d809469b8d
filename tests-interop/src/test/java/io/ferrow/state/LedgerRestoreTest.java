package io.ferrow.state;

import static io.ferrow.state.Ledgers.KEYS;
import static io.ferrow.state.Ledgers.LOOK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ferrow.testing.Command;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.LegacySource;
import io.ferrow.testing.SharedCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Savepoints go from Java to Rust, from Rust to Java, and from an earlier Ferrow to this one. */
@Tag("operator")
@Tag("portable")
@ExtendWith(SharedCluster.class)
class LedgerRestoreTest {
  private static final Path SAVEPOINTS = Fixtures.built("tests-interop/data/savepoints");
  private static final ObjectMapper JSON = new ObjectMapper();

  private interface Step
      extends Function<KeyedStream<Tuple2<String, Integer>, String>, DataStream<String>> {}

  private static final Step RUST = input -> Ledgers.rust().applyTo(input);
  private static final Step JAVA = input -> Ledgers.java(input, Ledgers.PAYMENT);

  @ParameterizedTest
  @CsvSource({"hashmap-plain, hashmap, 2", "hashmap-snappy, rocksdb, 3"})
  void rustRestoresWhatJavaSaved(String savepoint, String backend, int parallelism)
      throws Exception {
    assertThat(look(RUST, SAVEPOINTS.resolve(savepoint), backend, parallelism))
        .containsExactlyInAnyOrderElementsOf(expected());
  }

  @ParameterizedTest
  @CsvSource({"hashmap, rocksdb", "rocksdb, hashmap"})
  void javaRestoresWhatRustSaved(String from, String to, @TempDir Path folder) throws Exception {
    Path savepoint = new Run(job(RUST, true, from, 2), null).stop(KEYS.size(), folder);
    List<JsonNode> expected = expected();
    KEYS.forEach(key -> expected.add(JSON.valueToTree(List.of(key, 1000 + KEYS.indexOf(key)))));
    assertThat(look(JAVA, savepoint, to, 3)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(
            Command.ferrow("savepoint", "dump", savepoint.toString(), "--state", "last").output())
        .contains("\"payer\":\"alice\"");
  }

  /** The folder is never written again. A new format gets a folder of its own beside it. */
  @Test
  @Tag("corpus")
  void theSavepointOfFormatOneStillRestores(@TempDir Path folder) throws Exception {
    Path savepoint = SAVEPOINTS.resolve("ferrow-1");
    if (Boolean.getBoolean("ferrow.corpus.write") && Files.notExists(savepoint)) {
      Path written = new Run(job(RUST, true, "hashmap", 2), null).stop(KEYS.size(), folder);
      Files.copy(
          written.resolve("_metadata"), Files.createDirectory(savepoint).resolve("_metadata"));
    }
    List<JsonNode> expected = expected();
    for (int i = 0; i < KEYS.size(); i++) {
      expected.add(JSON.valueToTree(List.of(KEYS.get(i), 1000 + i, i)));
    }
    assertThat(look(RUST, savepoint, "rocksdb", 3)).containsExactlyInAnyOrderElementsOf(expected);

    Step swapped = input -> Ledgers.rust().withState("last", Ledgers.SWAPPED).applyTo(input);
    assertThat(look(swapped, savepoint, "hashmap", 3))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static List<JsonNode> expected() throws Exception {
    JsonNode keys = JSON.readTree(SAVEPOINTS.resolve("expected.json").toFile()).get("keys");
    assertThat(keys).hasSameSizeAs(KEYS);
    return new ArrayList<>(keys.valueStream().toList());
  }

  /** Each key's state, and then what its timers say. */
  private static List<JsonNode> look(Step step, Path savepoint, String backend, int parallelism)
      throws Exception {
    List<JsonNode> seen = new ArrayList<>();
    for (String line : new Run(job(step, false, backend, parallelism), savepoint).lines()) {
      seen.add(JSON.readTree(line));
    }
    return seen;
  }

  @SuppressWarnings("deprecation")
  private static DataStream<String> job(Step step, boolean fills, String backend, int parallelism) {
    DataStream<String> lines =
        step.apply(
            Run.environment(backend, parallelism)
                .setMaxParallelism(128)
                .addSource(new EachKey(fills), Ledgers.INPUT)
                .uid("keys")
                .keyBy(pair -> pair.f0, Types.STRING));
    lines.getTransformation().setUid("ledger");
    return lines;
  }

  /** Having filled the keys, it waits to be stopped. */
  private static final class EachKey implements LegacySource<Tuple2<String, Integer>> {
    private static final long serialVersionUID = 1L;

    private final boolean fills;
    private volatile boolean isCancelled;

    EachKey(boolean fills) {
      this.fills = fills;
    }

    @Override
    public void run(SourceContext<Tuple2<String, Integer>> context) throws InterruptedException {
      synchronized (context.getCheckpointLock()) {
        KEYS.forEach(key -> context.collect(Tuple2.of(key, fills ? KEYS.indexOf(key) : LOOK)));
      }
      while (fills && !isCancelled) {
        Thread.sleep(10);
      }
    }

    @Override
    public void cancel() {
      isCancelled = true;
    }
  }
}
