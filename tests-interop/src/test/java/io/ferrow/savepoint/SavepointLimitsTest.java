package io.ferrow.savepoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ferrow.savepoint.Job.Storage;
import io.ferrow.testing.Bytes;
import io.ferrow.testing.Command;
import io.ferrow.testing.Samples.Box;
import io.ferrow.testing.SharedCluster;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Snapshots that are not canonical, not whole, not all readable, or larger than memory. */
@Tag("portable")
@Timeout(120)
@ExtendWith(SharedCluster.class)
class SavepointLimitsTest {
  private static final long[] MEBIBYTE = new long[1 << 17];
  private static final int MEBIBYTES = 260;
  private static final int LONG_LIST = 1000 * MEBIBYTES;

  @TempDir Path folder;

  private static void assertRefused(Savepoint savepoint, String... phrases) throws Exception {
    for (Command command :
        new Command[] {
          Command.ferrow("savepoint", "list", savepoint.folder().toString()),
          Command.ferrow(savepoint.dumping("_op_state"))
        }) {
      assertThat(command.status()).isOne();
      assertThat(command.message()).contains(phrases);
    }
  }

  private Job summing(MiniCluster cluster, String backend) {
    Job job = new Job(cluster, folder, new Storage(backend, false, false, 4));
    job.numbers(10).keyBy(n -> n, Types.INT).reduce(Integer::sum);
    return job;
  }

  @ParameterizedTest
  @CsvSource({"hashmap, a checkpoint", "rocksdb, an incremental checkpoint"})
  void otherFormatsAreNamed(String backend, String name, MiniCluster cluster) throws Exception {
    try (Job job = summing(cluster, backend)) {
      assertRefused(job.savepoint(SavepointFormatType.NATIVE), "native-format", "--type canonical");
      assertRefused(job.checkpoint(), name, "--type canonical");
    }
  }

  @Test
  void aFileThatIsCutShortOrMissingIsNamed(MiniCluster cluster) throws Exception {
    Savepoint savepoint;
    try (Job job = summing(cluster, "hashmap")) {
      savepoint = job.savepoint();
    }
    File file = savepoint.folder().toFile().listFiles((in, name) -> !name.equals("_metadata"))[0];
    Files.write(file.toPath(), new byte[9]);
    assertRefused(savepoint, file.getName(), "has 9 bytes");
    Files.delete(file.toPath());
    assertRefused(savepoint, file.getName(), "copy its whole folder");
  }

  @Test
  void aSourcesEnumeratorIsListedBySize(MiniCluster cluster, @TempDir File empty) throws Exception {
    try (Job job = summing(cluster, "hashmap")) {
      FileSource<String> files =
          FileSource.forRecordStreamFormat(
                  new TextLineInputFormat(), org.apache.flink.core.fs.Path.fromLocalFile(empty))
              .monitorContinuously(Duration.ofHours(1))
              .build();
      job.env.fromSource(files, WatermarkStrategy.noWatermarks(), "files").print();
      assertThat(job.savepoint().list())
          .contains("SourceReaderState operator list - List<byte[]>")
          .anyMatch(line -> line.contains("bytes of coordinator state"));
    }
  }

  /** Has the fields of a POJO, but is not the class that was declared. */
  public static class Crate extends Box {}

  @Test
  void aPojosSubclassStopsTheDumpUnlessItIsOfBytes(MiniCluster cluster) throws Exception {
    TypeInformation<Box> box = Types.POJO(Box.class, Map.of("value", Types.INT));
    Savepoint savepoint;
    try (Job job = new Job(cluster, folder, Storage.USUAL)) {
      job.numbers(1).map(n -> new Crate(), box).keyBy(crate -> 7, Types.INT).reduce((a, b) -> a);
      savepoint = job.savepoint();
    }
    Command stopped = Command.ferrow(savepoint.dumping("_op_state"));
    assertThat(stopped.status()).isOne();
    assertThat(stopped.message()).contains("key 7", "subclass", "--bytes");
    assertThat(savepoint.dump("_op_state", "--bytes").get(0).get("value").asText())
        .asBase64Decoded()
        .isEqualTo(Bytes.ofFlink(box, new Crate()));
  }

  @Test
  void aKeyThatOnlyJavaCanReadHidesWhatFollowsIt(MiniCluster cluster) throws Exception {
    Savepoint savepoint;
    try (Job job = new Job(cluster, folder, Storage.USUAL)) {
      job.numbers(1).keyBy(Ledger::uuid, Ledger.KRYO).transform("f", Types.INT, new Folders());
      savepoint = job.savepoint();
    }
    byte[] key = Bytes.ofFlink(Ledger.KRYO, Ledger.uuid(0));
    assertThat(savepoint.dump("folders"))
        .hasSize(2)
        .allSatisfy(
            line -> {
              assertThat(line.get("key").asText()).asBase64Decoded().startsWith(key).endsWith('n');
              assertThat(line.get("value").toString()).isEqualTo("0");
            });
  }

  /** Gives one key a map that is larger than the command's memory, and a long list. */
  private static final class Hoarder extends RichMapFunction<Integer, Integer> {
    private static final long serialVersionUID = 1L;

    @Override
    public Integer map(Integer n) throws Exception {
      var hoard = new MapStateDescriptor<>("hoard", Integer.class, long[].class);
      getRuntimeContext().getMapState(hoard).put(n, MEBIBYTE);
      getRuntimeContext()
          .getListState(new ListStateDescriptor<>("list", Types.STRING))
          .addAll(IntStream.range(1000 * n, 1000 * n + 1000).mapToObj(i -> "é" + i).toList());
      return n;
    }
  }

  @Test
  void oneKeysStateMayBeLargerThanMemory(MiniCluster cluster) throws Exception {
    Savepoint savepoint;
    try (Job job = new Job(cluster, folder, new Storage("hashmap", true, false, 4))) {
      job.numbers(MEBIBYTES).keyBy(n -> 1, Types.INT).map(new Hoarder());
      savepoint = job.savepoint();
    }
    String hoard = Savepoint.output(Command.ferrowUnderCap(savepoint.dumping("hoard")));
    assertThat(hoard.chars().filter(c -> c == ',').count())
        .isEqualTo((long) MEBIBYTES * (MEBIBYTE.length + 1));
    assertThat(savepoint.dump("list").get(0).get("value"))
        .map(JsonNode::asText)
        .isEqualTo(IntStream.range(0, LONG_LIST).mapToObj(i -> "é" + i).toList());

    Command limited = Command.ferrow(savepoint.dumping("hoard", "--max-record-size", "1MiB"));
    assertThat(limited.status()).isOne();
    assertThat(limited.message()).contains("key 1, entry [0]", "limit");
  }
}
