package io.ferrow.bench;

import static org.apache.flink.util.Preconditions.checkState;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts the processes that are measured. */
public final class Jvm {
  private Jvm() {}

  /** The heap is touched up front, so that resident size moves only with native memory. */
  static List<String> command(Class<?> main, String... args) {
    return command(List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"), main, args);
  }

  static List<String> command(List<String> options, Class<?> main, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    return command;
  }

  /** Runs any command to its end, and gives what it has printed. */
  public static String output(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    checkState(process.waitFor() == 0, "A measurement failed: %s", output);
    return output.trim();
  }
}
