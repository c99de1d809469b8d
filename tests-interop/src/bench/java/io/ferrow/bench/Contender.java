package io.ferrow.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A process that works only when it is given one of its {@link Turns}. */
final class Contender implements AutoCloseable {
  private final Process process;
  private final BufferedReader results;

  Contender(List<String> command) throws IOException {
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    results =
        new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8));
  }

  /** Gives it a turn, and returns its nanoseconds a row. */
  double takeTurn() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    String result = results.readLine();
    if (result == null) {
      throw new IOException("A contender has died");
    }
    return Double.parseDouble(result);
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
