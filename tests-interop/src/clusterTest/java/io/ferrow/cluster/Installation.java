package io.ferrow.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Apache's distribution with folders of its own, and every process that is started from it. */
final class Installation {
  static final Path ROOT = Path.of(System.getProperty("ferrow.root"));
  private static final Path FLINK = ROOT.resolve("build/flink/pyflink");

  /** One compiler tier and one collector thread start fast, and keep the JVM's own size steady. */
  private static final String JVM_OPTIONS =
      "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UseDynamicNumberOfCompilerThreads";

  private static final String CONFIG =
      """
      env.java.opts.all: %s
      env.java.opts.taskmanager: -XX:+AlwaysPreTouch

      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.rpc.port: %d
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.port: %d
      taskmanager.bind-host: 127.0.0.1
      taskmanager.host: 127.0.0.1

      jobmanager.memory.process.size: 900m
      taskmanager.memory.process.size: 1024m
      taskmanager.memory.managed.size: 0m
      taskmanager.numberOfTaskSlots: 2
      taskmanager.load-balance.mode: SLOTS

      state.checkpoints.dir: %s
      restart-strategy.type: fixed-delay
      restart-strategy.fixed-delay.attempts: 1000
      restart-strategy.fixed-delay.delay: 200ms

      # Notice, report and clean up sooner than by default.
      heartbeat.interval: 1000
      metrics.fetcher.update-interval: 500
      web.refresh-interval: 50
      web.checkpoints.history: 1000
      blob.service.cleanup.interval: 1
      """;

  private final Path folder;
  private final List<Process> started = new CopyOnWriteArrayList<>();

  /** Replaces what {@code folder} holds. Its logs stay until the next run. */
  Installation(Path folder, int rpcPort, int restPort) throws IOException {
    this.folder = folder;
    deleteTree(folder);
    for (String name : List.of("conf", "lib", "log", "pid", "plugins")) {
      Files.createDirectories(folder.resolve(name));
    }
    link(FLINK.resolve("lib"), "*.jar", "lib");
    // Here and not in the job's jar, so that a TaskManager has one bridge and one count of handles.
    link(ROOT.resolve("java/build/libs"), "ferrow.jar", "lib");
    link(FLINK.resolve("conf"), "log4j*", "conf");
    Files.writeString(
        folder.resolve("conf/config.yaml"),
        CONFIG.formatted(
            shippedJvmOptions() + " " + JVM_OPTIONS,
            rpcPort,
            restPort,
            folder.resolve("checkpoints").toUri()));
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAll));
  }

  /** Runs a script of bin/. Each ends in {@code exec}, so the process is the JVM itself. */
  Process start(String name, String script, String... args) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(FLINK.resolve("bin").resolve(script).toString());
    builder.command().addAll(List.of(args));
    builder
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(output(name).toFile());
    Map<String, String> environment = builder.environment();
    for (String kind : List.of("CONF", "LIB", "LOG", "PID", "PLUGINS")) {
      environment.put(
          "FLINK_" + kind + "_DIR", folder.resolve(kind.toLowerCase(Locale.ROOT)).toString());
    }
    environment.put("FLINK_IDENT_STRING", name);
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JVM_ARGS", "-Djava.io.tmpdir=" + Files.createDirectories(temp(name)));
    // Otherwise glibc keeps freed memory in up to eight arenas a core, which looks like a leak.
    environment.put("MALLOC_ARENA_MAX", "1");
    Process process = builder.start();
    started.add(process);
    return process;
  }

  Path output(String name) {
    return folder.resolve("log").resolve(name + ".out");
  }

  Path temp(String name) {
    return folder.resolve("tmp").resolve(name);
  }

  void stopAll() {
    List<ProcessHandle> children =
        started.stream().filter(Process::isAlive).flatMap(Process::descendants).toList();
    started.forEach(Process::destroy);
    for (Process process : started) {
      process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
      process.destroyForcibly().onExit().join();
    }
    children.forEach(ProcessHandle::destroyForcibly);
  }

  /** What Flink needs opened on Java 17. */
  private static String shippedJvmOptions() throws IOException {
    String config = Files.readString(FLINK.resolve("conf/config.yaml"));
    int start = config.indexOf("--add-exports");
    return config.substring(start, config.indexOf('\n', start));
  }

  private void link(Path source, String glob, String target) throws IOException {
    try (var files = Files.newDirectoryStream(source, glob)) {
      for (Path file : files) {
        Files.createSymbolicLink(folder.resolve(target).resolve(file.getFileName()), file);
      }
    }
  }

  private static void deleteTree(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(Files.createDirectories(root))) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
