package io.ferrow.hosts;

import static io.ferrow.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A running {@code ferrow worker} with the fixtures' jar. */
record Worker(Process process, Path logFile) implements AutoCloseable {
  private static final String READY = "listening on ";

  /** Returns when it listens, or has exited. */
  static Worker start(String token, String... options) throws Exception {
    Path log = Files.createTempFile("worker", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(
                Fixtures.built("target/release/ferrow").toString(),
                "worker",
                Fixtures.built("build/functions/fixtures.jar").toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.command().addAll(List.of(options));
    builder.environment().compute("FERROW_WORKER_TOKEN", (name, old) -> token);
    Worker worker = new Worker(builder.start(), log);
    eventually(
        "the worker starts",
        () -> !worker.process.isAlive() || worker.log().matches("(?s).*" + READY + ".*\n"));
    return worker;
  }

  String log() throws IOException {
    return Files.readString(logFile);
  }

  String address() {
    try {
      assertThat(log()).contains(READY);
      return log().replaceFirst("(?s).*" + READY + "(\\S+).*", "$1");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(logFile);
  }
}
