package io.ferrow.savepoint;

import static io.ferrow.savepoint.Ledger.KRYO;
import static io.ferrow.savepoint.Ledger.key;
import static io.ferrow.savepoint.Ledger.uuid;
import static io.ferrow.savepoint.Savepoint.json;
import static io.ferrow.testing.Fixtures.ORDER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ferrow.savepoint.Job.Storage;
import io.ferrow.testing.Bytes;
import io.ferrow.testing.Command;
import io.ferrow.testing.SharedCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of state, however Flink stores it, is dumped as the job put it in. */
@Tag("portable")
@Timeout(120)
@ExtendWith(SharedCluster.class)
class SavepointTest {
  private static final int KEYS = 12;
  private static final String ORDER_JSON =
      "{'id':%d,'user':'a,b','amount':0.5,'qty':%<d,'note':null}";

  @TempDir Path folder;
  private Savepoint savepoint;

  /** With few key groups, keys share one. With over 128, a group's number takes two bytes. */
  static List<Storage> storages() {
    return List.of(
        Storage.USUAL,
        new Storage("hashmap", true, false, 300),
        new Storage("rocksdb", false, false, 128),
        new Storage("rocksdb", true, true, 4));
  }

  @ParameterizedTest
  @MethodSource("storages")
  void everyKindOfState(Storage storage, MiniCluster cluster) throws Exception {
    long start = System.currentTimeMillis();
    try (Job job = new Job(cluster, folder, storage)) {
      build(job.numbers(KEYS));
      savepoint = job.savepoint();
    }
    assertThat(savepoint.folder().toFile().list().length == 1).isEqualTo(storage.isInline());
    checkListing(storage);
    checkKeyedState();
    checkTimeToLive(start);
    checkNamespacesAndTimers();
    checkUndecodableState();
    checkOperatorState();
  }

  private static void build(DataStream<Integer> numbers) {
    KeyedStream<Integer, String> keyed = numbers.keyBy(Ledger::key, Types.STRING);
    keyed.process(new Ledger()).uid("ledger");
    keyed.transform("folders", Types.INT, new Folders());
    numbers
        .keyBy(n -> n % 2, Types.INT)
        .window(TumblingEventTimeWindows.of(Duration.ofMillis(KEYS / 2)))
        .reduce(Integer::sum)
        .uid("sums");
    numbers.keyBy(Ledger::uuid, KRYO).reduce(Integer::sum);
    numbers.partitionCustom((n, subtasks) -> n % subtasks, (Integer n) -> n).process(new Buffers());
  }

  private void checkListing(Storage storage) throws Exception {
    String row = "Row(f0: Long, f1: String, f2: Double, f3: Integer, f4: String)";
    assertThat(savepoint.list())
        .anyMatch(line -> line.endsWith("parallelism 2 of at most " + storage.keyGroups()))
        .contains(
            "last value String " + row,
            "history list String List<" + row + ">",
            "notes map String Map<String, String>",
            "ttl list list with TTL String List<Integer>",
            "window-contents reducing Integer in Java Tuple2<Long, Long> Integer",
            "_timer_state/event_user-timers timers String Long",
            "union union list - List<String>",
            "rules broadcast - Map<String, Long>")
        .anyMatch(line -> line.matches("kryo value .*java.util.UUID.*bytes.*KryoSerializer\\)"))
        .anyMatch(line -> line.matches("custom value .*IntValueSerializer.*bytes.*"))
        .anyMatch(line -> line.startsWith("名\\u{1b}[2J"))
        .noneMatch(line -> line.chars().anyMatch(Character::isISOControl));
  }

  private void checkKeyedState() throws Exception {
    String[] names = {"--type", ORDER.toString()};
    String nulls = "{'id':null,'user':null,'amount':null,'qty':null,'note':null}";
    assertValues(savepoint.dump("last", names), ORDER_JSON::formatted);
    assertValues(
        savepoint.dump("history", names), n -> "[" + ORDER_JSON.formatted(n) + "," + nulls + "]");
    assertValues(
        savepoint.dump("orders", "--type", Types.MAP(Types.INT, ORDER).toString()),
        n -> "[[" + -n + "," + ORDER_JSON.formatted(n) + "]]");
    assertValues(savepoint.dump("sum"), n -> String.valueOf(n + 100));
    assertValues(savepoint.dump("notes"), "{'none':null,'n':'#%d'}"::formatted);
    assertValues(
        savepoint.dump("odd keys"), n -> (n % 2 == 0 ? "{'even':%d}" : "[[null,%d]]").formatted(n));
  }

  private void checkTimeToLive(long start) throws Exception {
    assertValues(withoutTimes("ttl value", start), "{'value':%d}"::formatted);
    assertValues(withoutTimes("ttl list", start), "[{'value':%d}]"::formatted);
    assertValues(withoutTimes("ttl map", start), "{'n':{'value':%d}}"::formatted);
  }

  private List<JsonNode> withoutTimes(String state, long start) throws Exception {
    List<JsonNode> lines = savepoint.dump(state);
    for (JsonNode line : lines) {
      JsonNode time = ((ObjectNode) line.findParent("last_access")).remove("last_access");
      assertThat(time.asLong()).isBetween(start, System.currentTimeMillis());
    }
    return lines;
  }

  private void checkNamespacesAndTimers() throws Exception {
    assertValues(savepoint.dump("_timer_state/event_user-timers"), n -> "" + (n - 3));
    assertValues(
        savepoint.dump("_timer_state/processing_user-timers"), n -> "" + (Ledger.FAR_FUTURE + n));
    assertLines(
        savepoint.dump("window-contents", "--operator", "sums"),
        "{'key':0,'namespace':[0,6],'value':6}",
        "{'key':1,'namespace':[0,6],'value':9}",
        "{'key':0,'namespace':[6,12],'value':24}",
        "{'key':1,'namespace':[6,12],'value':27}");
    assertLines(
        savepoint.dump("_timer_state/event_window-timers"),
        "{'key':0,'namespace':[0,6],'value':5}",
        "{'key':1,'namespace':[0,6],'value':5}",
        "{'key':0,'namespace':[6,12],'value':11}",
        "{'key':1,'namespace':[6,12],'value':11}");
    String inFolder = "{'key':'%s','namespace':'%s','value':{'n':%d}}";
    assertLines(
        savepoint.dump("folders"),
        2 * KEYS,
        i -> inFolder.formatted(key(i / 2), i % 2 == 0 ? "in" : "inbox", i / 2));
  }

  private void checkUndecodableState() throws Exception {
    assertThat(Command.ferrow(savepoint.dumping("kryo")).message()).contains("KryoSerializer");
    assertValues(savepoint.dump("kryo"), SavepointTest::kryo);
    assertValues(savepoint.dump("kryo list"), SavepointTest::kryo);
    assertValues(savepoint.dump("kryo map"), n -> "[[" + kryo(n) + "," + kryo(-n) + "]]");
    assertValues(savepoint.dump("custom"), SavepointTest::ints);
    assertValues(savepoint.dump("sum", "--bytes"), n -> ints(n + 100));
    assertLines(
        savepoint.dump("_op_state"), KEYS, n -> "{'key':" + kryo(n) + ",'value':" + n + "}");
  }

  private void checkOperatorState() throws Exception {
    assertShares("seen", n -> n == 0 ? "[0,2,4,6,8,10]" : "[1,3,5,7,9,11]");
    assertShares("empty", n -> "[]");
    assertShares("union", "['of %d','']"::formatted);
    assertShares("rules", n -> "{'limit':" + (10 + n) + "}");
    assertShares("custom list", n -> "[" + ints(n) + "," + ints(7) + "]");
    assertShares("custom rules", n -> ints(1, n, 7));
  }

  private void assertShares(String state, IntFunction<String> value) throws Exception {
    String line = "{'key':null,'subtask':%d,'value':%s}";
    assertLines(savepoint.dump(state), Job.PARALLELISM, n -> line.formatted(n, value.apply(n)));
  }

  private static void assertValues(List<JsonNode> lines, IntFunction<String> value) {
    assertLines(lines, KEYS, n -> "{'key':'%s','value':%s}".formatted(key(n), value.apply(n)));
  }

  private static void assertLines(List<JsonNode> lines, int count, IntFunction<String> line) {
    assertLines(lines, IntStream.range(0, count).mapToObj(line).toArray(String[]::new));
  }

  /** The expected JSON has single quotes. */
  private static void assertLines(List<JsonNode> lines, String... expected) {
    List<JsonNode> parsed = new ArrayList<>();
    for (String line : expected) {
      parsed.add(json(line.replace('\'', '"')));
    }
    assertThat(lines).containsExactlyInAnyOrderElementsOf(parsed);
  }

  private static String kryo(int number) {
    try {
      return base64(Bytes.ofFlink(KRYO, uuid(number)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String ints(int... numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * numbers.length);
    bytes.asIntBuffer().put(numbers);
    return base64(bytes.array());
  }

  private static String base64(byte[] bytes) {
    return "'" + Base64.getEncoder().encodeToString(bytes) + "'";
  }
}
