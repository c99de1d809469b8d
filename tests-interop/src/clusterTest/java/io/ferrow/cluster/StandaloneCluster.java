package io.ferrow.cluster;

import static io.ferrow.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A JobManager and two TaskManagers on loopback, for one test class, in build/cluster/CLASS. */
final class StandaloneCluster implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
  private static final int TASK_MANAGERS = 2;
  private static final Path JOB_JAR =
      Installation.ROOT.resolve("tests-interop/build/libs/cluster-job.jar");
  private static final Pattern SUBMITTED = Pattern.compile("submitted with JobID (\\w+)");

  private final List<TaskManager> everStarted = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();
  private Path folder;
  private Installation flink;
  private Rest rest;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    folder =
        Installation.ROOT.resolve(
            "build/cluster/" + context.getRequiredTestClass().getSimpleName());
    InetAddress loopback = InetAddress.getByName("127.0.0.1");
    // Flink chooses its other ports itself.
    try (ServerSocket rpc = new ServerSocket(0, 1, loopback);
        ServerSocket web = new ServerSocket(0, 1, loopback)) {
      flink = new Installation(folder, rpc.getLocalPort(), web.getLocalPort());
      rest = new Rest(web.getLocalPort());
    }
    flink.start("jobmanager", "jobmanager.sh", "start-foreground");
  }

  /** Makes the cluster whole and idle, whatever the last test did to it. */
  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    for (Job job : jobs) {
      job.cancel();
    }
    replaceTaskManagers();
    awaitIdle();
  }

  /** Starts one for each that has died. */
  void replaceTaskManagers() throws IOException {
    while (taskManagers().size() < TASK_MANAGERS) {
      String id = "taskmanager-" + (everStarted.size() + 1);
      Process process =
          flink.start(
              id, "taskmanager.sh", "start-foreground", "-D", "taskmanager.resource-id=" + id);
      everStarted.add(new TaskManager(id, process, flink.temp(id)));
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (flink != null) {
      flink.stopAll();
    }
  }

  /** Those that are alive. */
  List<TaskManager> taskManagers() {
    return everStarted.stream().filter(each -> each.process().isAlive()).toList();
  }

  void awaitIdle() throws Exception {
    eventually(
        "both TaskManagers are registered and idle; see " + folder.resolve("log"),
        () -> {
          JsonNode overview = rest.get("/overview");
          return overview.path("taskmanagers").asInt() == TASK_MANAGERS
              && overview.path("slots-available").equals(overview.path("slots-total"));
        });
  }

  /** Submits a {@link DoublingJob} with its brake on, and waits until it runs. */
  Job submit(Host host, Checkpoints checkpoints) throws Exception {
    return submit(List.of(), host, newFolder(), List.of(checkpoints.name()));
  }

  /** A folder for a job, with its brake on. */
  Path newFolder() throws IOException {
    Path files = Files.createDirectories(folder.resolve("jobs").resolve(nextName()));
    Files.createFile(files.resolve(DoublingJob.BRAKE));
    return files;
  }

  private String nextName() {
    return "job-" + (jobs.size() + 1);
  }

  /** Takes options for {@code flink run}, and the job's arguments after its folder and its host. */
  Job submit(List<String> options, Host host, Path files, List<String> arguments) throws Exception {
    String name = nextName();
    List<String> words = new ArrayList<>(List.of("run", "--detached"));
    words.addAll(options);
    words.addAll(List.of(JOB_JAR.toString(), files.toString(), host.name()));
    words.addAll(arguments);
    Process client = flink.start(name, "flink", words.toArray(String[]::new));
    client.waitFor(2, TimeUnit.MINUTES);
    String printed = Files.readString(flink.output(name));
    Matcher submitted = SUBMITTED.matcher(printed);
    assertThat(submitted.find()).as("flink run printed:%n%s", printed).isTrue();

    Job job = new Job(rest, submitted.group(1), host, files);
    jobs.add(job);
    job.awaitRunning();
    return job;
  }
}
