package io.ferrow.hosts;

import static io.ferrow.testing.Eventually.eventually;
import static io.ferrow.testing.Fixtures.function;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ferrow.RustFunction;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.Frames;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.Harness;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The standalone worker, with jobs and with clients that are not. Each test starts its own. */
@Timeout(120)
@SuppressWarnings("try")
class WorkerTest {
  private static final String TOKEN = "0123456789abcdef";
  private static final Map<String, String> WITH_TOKEN = Map.of("ferrow.worker.token", TOKEN);
  private static final Collection<String> BUILDS =
      PackagedLibrary.find("fixtures", WorkerTest.class.getClassLoader()).hashes();

  @RegisterExtension
  static final MiniClusterExtension CLUSTER = Cluster.start(Configuration.fromMap(WITH_TOKEN));

  @TempDir Path folder;

  private static <T> Harness<T> open(Worker worker, String name, TypeInformation<T> type)
      throws Exception {
    RustFunction function = function(name).inWorker(worker.address()).withBatchRows(1);
    return Harness.open(function, type, WITH_TOKEN);
  }

  private static void assertServes(Harness<Long> doubler) throws Exception {
    doubler.getOutput().clear();
    doubler.send(21L);
    assertThat(doubler.values()).containsExactly(42L);
  }

  /** A client that writes its own bytes. */
  private record Client(Socket socket) implements AutoCloseable {
    static Client of(Worker worker) throws IOException {
      int port = Integer.parseInt(worker.address().replace("127.0.0.1:", ""));
      return new Client(new Socket(InetAddress.getByName("127.0.0.1"), port));
    }

    DataOutputStream out() throws IOException {
      return new DataOutputStream(socket.getOutputStream());
    }

    byte[] reply() throws IOException {
      return Frames.read(new DataInputStream(socket.getInputStream()), 1 << 16);
    }

    Client greeted() throws IOException {
      Frames.write(Frames.hello(TOKEN, "fixtures", BUILDS), out());
      assertThat(Frames.meaning(reply())).isEqualTo(Frames.Meaning.DONE);
      return this;
    }

    void assertDropped(String reason) throws IOException {
      assertThat(Frames.reason(reply())).contains(reason);
      assertThat(socket.getInputStream().read()).isNegative();
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }

  @Test
  void itServesManySubtasksOverTcpAndOverAUnixSocket() throws Exception {
    for (String listen : List.of("0", "unix:" + folder.resolve("socket"))) {
      try (Worker worker = Worker.start(TOKEN, "--listen", listen)) {
        assertThat(worker.address()).matches("127.0.0.1:\\d+|unix:.*");
        DataStream<Long> numbers = Cluster.environment().setParallelism(4).fromSequence(1, 20_000);
        RustFunction twice = function("double").inWorker(worker.address());
        assertThat(
                Cluster.collect(twice.<Long>applyTo(twice.applyTo(numbers))).stream()
                    .sorted()
                    .toList())
            .isEqualTo(LongStream.rangeClosed(1, 20_000).map(i -> 4 * i).boxed().toList());
      }
    }
  }

  @Test
  void badClientsAreRefusedAndDoNotDisturbAGoodOne() throws Exception {
    try (Worker worker = Worker.start(TOKEN, "--listen", "0", "--max-frame-size", "1MiB");
        Harness<Long> good = open(worker, "double", Types.LONG)) {
      Random random = new Random(1);
      for (int i = 0; i < 50; i++) {
        try (Client client = Client.of(worker)) {
          byte[] garbage = new byte[4 + random.nextInt(4000)];
          random.nextBytes(garbage);
          if (i % 2 == 0) {
            client.out().writeInt(garbage.length);
          }
          client.out().write(garbage);
          client.assertDropped("not a Ferrow job");
        }
        assertServes(good);
      }
      Map<ByteSink, String> hellos =
          Map.of(
              Frames.hello("", "fixtures", BUILDS), "token is wrong or missing",
              Frames.hello(TOKEN + "0", "nothing", BUILDS), "token is wrong or missing",
              Frames.hello(TOKEN, "nothing", BUILDS), "has no library \"nothing\"",
              Frames.hello(TOKEN, "fixtures", List.of("00")), "has another build of library");
      for (Map.Entry<ByteSink, String> hello : hellos.entrySet()) {
        try (Client client = Client.of(worker)) {
          Frames.write(hello.getKey(), client.out());
          client.assertDropped(hello.getValue());
        }
      }
      try (Client client = Client.of(worker).greeted()) {
        client.out().write(new byte[] {0, 0, 0, 3, 2, 3, 9});
        assertThat(new String(client.reply(), UTF_8)).contains("malformed message");
        client.reply();
        client.out().writeInt(Integer.MAX_VALUE);
        client.assertDropped("over the limit of 1048576");
      }
      assertServes(good);
      assertThat(worker.log()).contains("ended the connection of 127.0.0.1:").doesNotContain(TOKEN);
    }
  }

  @Test
  void aJobIsToldWhyItIsRefused() throws Exception {
    String address;
    try (Worker worker = Worker.start(TOKEN, "--listen", "0", "--max-frame-size", "1KiB")) {
      address = worker.address();
      assertThatThrownBy(() -> Harness.run(function("double").inWorker(address), Types.LONG))
          .hasMessageContainingAll("double", "its worker at " + address, "ferrow.worker.token");
      try (Harness<String> harness = open(worker, "shout", Types.STRING)) {
        assertThatThrownBy(() -> harness.send("a".repeat(10_000_000)))
            .hasMessageContainingAll("shout", "raise --max-frame-size");
      }
    }
    RustFunction nowhere = function("double").inWorker("unix:" + folder.resolve("none"));
    assertThatThrownBy(() -> Harness.run(nowhere, Types.LONG))
        .hasMessageContaining("Rust function double cannot reach its worker at unix:");
  }

  @Test
  void aClientThatStallsIsDroppedAndTakesNoJobsPlace() throws Exception {
    try (Worker worker =
            Worker.start(
                TOKEN, "--listen", "0", "--max-connections", "1", "--handshake-timeout", "2");
        Client silent = Client.of(worker);
        Client halfway = Client.of(worker)) {
      halfway.out().writeInt(100);
      try (Harness<Long> good = open(worker, "double", Types.LONG)) {
        silent.assertDropped("did not say Hello in time");
        halfway.assertDropped("did not say Hello in time");
        assertThatThrownBy(() -> open(worker, "double", Types.LONG))
            .hasMessageContaining("its limit of 1 connections");
        assertServes(good);
      }
      eventually(
          "the place is free again",
          () -> catchThrowable(() -> open(worker, "double", Types.LONG).close()) == null);
    }
  }

  @Test
  void aCrowdOfSilentClientsCannotKeepAJobOut() throws Exception {
    List<Client> crowd = new ArrayList<>();
    try (Worker worker = Worker.start(TOKEN, "--listen", "0", "--handshake-timeout", "3600")) {
      while (crowd.size() < 300) {
        crowd.add(Client.of(worker));
      }
      try (Harness<Long> good = open(worker, "double", Types.LONG)) {
        assertServes(good);
      }
      assertThat(crowd.get(0).socket().getInputStream().read()).isNegative();
    } finally {
      IOUtils.closeAll(crowd);
    }
  }

  @Test
  void sigtermFinishesTheBatchesThatHaveArrivedAndTakesNoMore() throws Exception {
    Path socket = folder.resolve("socket");
    try (Worker worker = Worker.start(null, "--listen", "unix:" + socket);
        Harness<String> harness = open(worker, "misbehave", Types.STRING).pipelined()) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
          .isEqualTo("rw-rw----");
      harness.send("dawdle");
      eventually("the batch runs", () -> worker.log().contains("dawdling"));
      worker.process().toHandle().destroy();
      harness.flush();
      assertThat(harness.values()).containsExactly(worker.process().pid());
      assertThat(worker.process().waitFor()).isZero();
      assertThat(socket).doesNotExist();
      assertThatThrownBy(
              () -> {
                harness.send("nothing");
                harness.flush();
              })
          .hasMessageContainingAll("misbehave", "it is shutting down");
    }
  }

  @Test
  void aKeyedBatchThatADrainCutsOffFromItsStateFailsTheJob() throws Exception {
    try (Worker worker = Worker.start(TOKEN, "--listen", "0")) {
      Function<Integer, DataStream<Long>> job =
          key ->
              function("hoard")
                  .inWorker(worker.address())
                  .applyTo(
                      Cluster.environment()
                          .fromData(Tuple2.of(key, 2L), Tuple2.of(key, 3L))
                          .keyBy(pair -> pair.f0, Types.INT));
      assertThat(Cluster.collect(job.apply(1))).containsExactly(2L, 5L);

      var result = job.apply(-1).getExecutionEnvironment().executeAsync().getJobExecutionResult();
      eventually("the batch runs", () -> worker.log().contains("dawdling"));
      worker.process().toHandle().destroy();
      assertThatThrownBy(result::get).hasStackTraceContaining("it is shutting down");
      assertThat(worker.process().waitFor()).isZero();
    }
  }

  @Test
  void aFunctionThatHangsDelaysNeitherOthersNorTheEndOfADrain() throws Exception {
    try (Worker worker = Worker.start(TOKEN, "--listen", "0", "--drain-timeout", "0.5");
        Harness<String> stuck = open(worker, "misbehave", Types.STRING).pipelined();
        Harness<Long> good = open(worker, "double", Types.LONG)) {
      stuck.send("hang");
      eventually("it hangs", () -> worker.log().contains("about to hang"));
      assertServes(good);
      worker.process().toHandle().destroy();
      assertThat(worker.process().waitFor()).isEqualTo(1);
      assertThat(worker.log()).contains("still running when --drain-timeout ran out");
    }
  }

  @Test
  void aCrashFailsItsClientsAndTheNextWorkerTakesOverTheSocket() throws Exception {
    String address = "unix:" + folder.resolve("socket");
    try (Worker worker = Worker.start(null, "--listen", address);
        Worker second = Worker.start(null, "--listen", address);
        Harness<String> harness = open(worker, "misbehave", Types.STRING)) {
      assertThat(second.log()).contains("cannot listen on " + address);
      assertThatThrownBy(() -> harness.send("segfault"))
          .hasMessageContaining("misbehave failed: its worker at " + address + " is lost");
      assertThat(worker.process().waitFor()).isEqualTo(128 + 11);
    }
    try (Worker worker = Worker.start(null, "--listen", address);
        Harness<Long> good = open(worker, "double", Types.LONG)) {
      assertServes(good);
    }
  }

  @Test
  void tcpNeedsATokenWhichAFileMayHoldAsEditorsSaveIt() throws Exception {
    try (Worker none = Worker.start(null, "--listen", "0");
        Worker weak = Worker.start("secret", "--listen", "0")) {
      assertThat(none.log()).contains("TCP needs a token");
      assertThat(weak.log()).contains("16 to 1024 bytes");
      assertThat(List.of(none.process().waitFor(), weak.process().waitFor())).containsOnly(2);
    }
    Path file = Files.writeString(folder.resolve("token"), "\ufeff" + TOKEN + "\r\n");
    try (Worker worker = Worker.start(null, "--listen", "0", "--token-file", file.toString());
        Harness<Long> good = open(worker, "double", Types.LONG)) {
      assertServes(good);
    }
  }
}
