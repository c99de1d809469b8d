package io.ferrow.cluster;

import com.sun.tools.attach.VirtualMachine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a TaskManager holds at one moment, mostly as Linux's /proc tells it. */
record Footprint(
    long handles,
    int children,
    List<String> threads,
    List<String> openFiles,
    List<String> tempFiles,
    long residentKib) {
  private static final Path AGENT =
      Installation.ROOT.resolve("tests-interop/build/libs/cluster-agent.jar");

  /**
   * The bounded pools of Flink's RPC and shuffle and of the JDK, which start threads on demand.
   * Linux cuts a name at 15 bytes.
   */
  private static final Pattern POOLED =
      Pattern.compile("flink-(pekko|metrics|taskexecu|\\d).*|Flink Netty .*|process reaper");

  static Footprint of(TaskManager taskManager) throws Exception {
    Path proc = Path.of("/proc/" + taskManager.process().pid());
    return new Footprint(
        handles(taskManager),
        taskManager.sidecars().size(),
        describe(proc.resolve("task"), task -> Files.readString(task.resolve("comm")).strip())
            .filter(POOLED.asMatchPredicate().negate())
            .toList(),
        describe(proc.resolve("fd"), link -> Files.readSymbolicLink(link).toString())
            // Flink connects on demand and keeps the connection. Only a worker would add one.
            .filter(file -> !file.startsWith("socket:"))
            .toList(),
        tree(taskManager.temp().toFile()).map(File::getPath).sorted().toList(),
        residentKib(proc));
  }

  /** For each count that is above the baseline's, a line with what is new. */
  List<String> surplusOver(Footprint baseline) {
    List<String> surplus = new ArrayList<>();
    if (handles > baseline.handles || children > baseline.children) {
      surplus.add(summary());
    }
    addSurplus("threads", threads, baseline.threads, surplus);
    addSurplus("open files", openFiles, baseline.openFiles, surplus);
    addSurplus("temporary files", tempFiles, baseline.tempFiles, surplus);
    return surplus;
  }

  private static void addSurplus(
      String kind, List<String> now, List<String> before, List<String> surplus) {
    if (now.size() > before.size()) {
      List<String> added = new ArrayList<>(now);
      before.forEach(added::remove);
      surplus.add(kind + " " + added);
    }
  }

  String summary() {
    return "%d handles, %d children, %d threads, %d open files, %d temporary files"
        .formatted(handles, children, threads.size(), openFiles.size(), tempFiles.size());
  }

  private static long handles(TaskManager taskManager) throws Exception {
    Path answer = taskManager.temp().resolveSibling(taskManager.id() + ".handles");
    VirtualMachine jvm = VirtualMachine.attach(Long.toString(taskManager.process().pid()));
    try {
      jvm.loadAgent(AGENT.toString(), answer.toString());
    } finally {
      jvm.detach();
    }
    return Long.parseLong(Files.readString(answer));
  }

  private static long residentKib(Path proc) throws IOException {
    String status = Files.readString(proc.resolve("status"));
    return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
  }

  private interface Describer {
    String describe(Path entry) throws IOException;
  }

  private static Stream<String> describe(Path folder, Describer describer) throws IOException {
    List<String> descriptions = new ArrayList<>();
    try (var entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        try {
          descriptions.add(describer.describe(entry));
        } catch (IOException gone) {
          // It ended after it was listed.
        }
      }
    }
    return descriptions.stream().sorted();
  }

  /** Unlike {@code Files.walk}, this bears a file that is deleted meanwhile. */
  private static Stream<File> tree(File folder) {
    return Stream.ofNullable(folder.listFiles())
        .flatMap(Stream::of)
        .flatMap(file -> Stream.concat(Stream.of(file), tree(file)));
  }
}
