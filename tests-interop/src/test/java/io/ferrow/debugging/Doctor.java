package io.ferrow.debugging;

import static io.ferrow.testing.Bytes.HEX;
import static io.ferrow.testing.Bytes.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Command;
import io.ferrow.testing.Fixtures;
import java.io.BufferedWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The doctor of {@code tests-interop/doctor}: one process in 256 MB for any number of cases. */
final class Doctor implements AutoCloseable {
  private final Process process;

  Doctor() throws IOException {
    List<String> command = Command.underCap(Fixtures.built("target/release/doctor-trials"));
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  Diagnosis diagnose(String believed, List<byte[]> records, boolean isRaw) throws IOException {
    List<String> lines = records.stream().map(HEX::formatHex).toList();
    BufferedWriter cases = process.outputWriter(UTF_8);
    cases.write(JSON.writeValueAsString(Map.of("type", believed, "records", lines, "raw", isRaw)));
    cases.newLine();
    cases.flush();
    String answer = process.inputReader(UTF_8).readLine();
    assertThat(answer).as("the answer for %s and %s", believed, lines).startsWith("{");
    return JSON.readValue(answer, Diagnosis.class);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
