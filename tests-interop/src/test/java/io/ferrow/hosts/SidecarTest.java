package io.ferrow.hosts;

import static io.ferrow.testing.Eventually.eventually;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Harness.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.FerrowException;
import io.ferrow.RustFunction;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.Harness;
import io.ferrow.testing.LogCapture;
import io.ferrow.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sidecar's life, and each of its deaths. */
@Tag("portable")
@Timeout(120)
@SuppressWarnings("try")
@ExtendWith(SharedCluster.class)
class SidecarTest {
  private static RustFunction misbehave() {
    return function("misbehave").inSidecar();
  }

  private static long processOf(Harness<String> harness) throws Exception {
    harness.send("nothing");
    harness.flush();
    return (Long) harness.values().get(0);
  }

  @AfterEach
  void nothingIsLeft() {
    assertThat(ProcessHandle.current().children()).isEmpty();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("ferrow-"));
  }

  @Test
  void itIsAChildThatListensNowhereAndHasNoFilesLeft() throws Exception {
    try (Harness<String> harness = Harness.open(misbehave(), Types.STRING)) {
      long pid = processOf(harness);
      assertThat(ProcessHandle.current().children()).map(ProcessHandle::pid).containsExactly(pid);
      Path process = Path.of("/proc/" + pid);
      assertThat(target(process.resolve("exe"))).endsWith("/ferrow-sidecar (deleted)");
      try (Stream<Path> files = Files.list(process.resolve("fd"))) {
        List<String> open = files.map(SidecarTest::target).toList();
        assertThat(reachableSockets()).noneMatch(inode -> open.contains("socket:[" + inode + "]"));
      }
    }
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /** Every TCP socket, which the cluster has some of, and every Unix socket with a name. */
  private static List<String> reachableSockets() throws IOException {
    Stream.Builder<String> inodes = Stream.builder();
    for (String table : List.of("tcp", "tcp6", "unix")) {
      Path file = Path.of("/proc/net", table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] columns = line.strip().split(" +");
        if (!table.equals("unix") || columns.length > 7) {
          inodes.add(columns[table.equals("unix") ? 6 : 9]);
        }
      }
    }
    return inodes.build().toList();
  }

  @Test
  void whatAFunctionPrintsGoesToTheLogAndNotIntoTheProtocol() throws Exception {
    try (LogCapture log = new LogCapture("ferrow.fixtures")) {
      assertThat(run(misbehave().withBatchRows(1), Types.STRING, "print", "nothing")).hasSize(2);
      assertThat(log.lines())
          .containsExactly(
              "INFO [misbehave printed] \0\0\0\1 on standard output",
              "INFO [misbehave printed] read Some(\"\") on standard input");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "segfault, was killed by signal 11 (SIGSEGV)",
    "abort, was killed by signal 6 (SIGABRT)",
    "exit, exited with status 255"
  })
  void aCrashNamesTheFunctionAndItsEnd(String deed, String fate) {
    assertThatThrownBy(() -> run(misbehave(), Types.STRING, deed))
        .isExactlyInstanceOf(FerrowException.class)
        .hasMessageContainingAll("Rust function misbehave failed: its sidecar (process ", fate);
  }

  @Test
  void aCrashQuotesTheLastLinesAndTheTaskManagerRunsTheNextJob() throws Exception {
    DataStream<?> doomed =
        misbehave().applyTo(Cluster.apart(Cluster.environment().fromData("segfault")));
    assertThatThrownBy(() -> Cluster.collect(doomed))
        .rootCause()
        .hasMessageContaining("(SIGSEGV)\nIts last output:\n  last words 81\n")
        .hasMessageEndingWith("last words 100");
    assertThat(Cluster.collect(misbehave().applyTo(Cluster.environment().fromData("a"))))
        .hasSize(1);
  }

  @Test
  void aKilledSidecarIsNotStartedAgainBehindFlinksBack() throws Exception {
    try (Harness<String> harness = Harness.open(misbehave(), Types.STRING)) {
      ProcessHandle.of(processOf(harness)).orElseThrow().destroyForcibly();
      eventually("it is dead", () -> ProcessHandle.current().children().findAny().isEmpty());
      harness.send("nothing");
      assertThatThrownBy(harness::flush).hasMessageContaining("signal 9 (SIGKILL");
      assertThatThrownBy(harness::flush).hasMessageContaining("signal 9 (SIGKILL");
      assertThat(harness.values()).hasSize(1);
    }
  }

  @Test
  void aHangTimesOutThoughTheFunctionLogs() {
    RustFunction impatient = misbehave().withHangTimeout(Duration.ofSeconds(3));
    try (LogCapture log = new LogCapture("ferrow.fixtures")) {
      assertThatThrownBy(() -> run(impatient, Types.STRING, "hang"))
          .hasMessageContainingAll("misbehave", "not answered for 3000 ms", "about to hang");
      assertThat(log.lines()).contains("WARN [fixtures::crashing] still hanging");
    }
  }

  @Test
  void aJobIsCancelledWhileItsFunctionHangs() throws Exception {
    Jobs.cancelWhenStuck(misbehave(), "hang");
  }

  @Test
  void itExitsWhenTheJvmIsKilledThoughItsFunctionHangs() throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Hanging.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    Path status;
    try {
      status = Path.of("/proc", jvm.inputReader().readLine(), "status");
      assertThat(isRunning(status)).isTrue();
    } finally {
      jvm.destroyForcibly().waitFor();
    }
    eventually("the orphan exits", () -> !isRunning(status));
  }

  /** A container's first process may never reap an orphan. */
  private static boolean isRunning(Path status) throws IOException {
    try {
      return !Files.readString(status).contains("zombie");
    } catch (NoSuchFileException reaped) {
      return false;
    }
  }

  /** Prints the number of a sidecar whose function hangs. */
  static final class Hanging {
    public static void main(String[] args) throws Exception {
      try (LogCapture log = new LogCapture("ferrow.fixtures")) {
        Harness<String> harness = Harness.open(misbehave().withBatchRows(1), Types.STRING);
        long pid = processOf(harness);
        harness.pipelined().send("hang");
        eventually("it hangs", () -> log.lines().toString().contains("about to hang"));
        System.out.println(pid);
        harness.flush();
      }
    }
  }
}
