package io.ferrow;

import static io.ferrow.testing.Fixtures.built;
import static io.ferrow.testing.Fixtures.function;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Cluster;
import io.ferrow.testing.SharedCluster;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Jobs that bring their own jars to a session cluster. ferrow.jar is in the parent class loader, as
 * in Flink's {@code lib/}, unless a job brings that too.
 */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class JobJarsTest {
  private static final Path ENGLISH = built("build/functions/greeter.jar");
  private static final Path FRENCH = built("build/functions/greeter-french.jar");
  private static final Path FERROW = built("java/build/libs/ferrow.jar");
  private static final List<String> RESULTS = new CopyOnWriteArrayList<>();
  private static final CyclicBarrier BOTH_RUNNING = new CyclicBarrier(2);

  private MiniCluster cluster;

  @BeforeEach
  void reset(MiniCluster injected) {
    cluster = injected;
    RESULTS.clear();
  }

  private static DataStream<String> greet(DataStream<String> names) throws Exception {
    try (URLClassLoader client = new URLClassLoader(new URL[] {ENGLISH.toUri().toURL()})) {
      return RustLibrary.fromResource("greeter", client).function("shout").applyTo(names);
    }
  }

  private static JobGraph recording(DataStream<String> results) {
    results.filter(result -> RESULTS.add(result));
    return results.getExecutionEnvironment().getStreamGraph().getJobGraph();
  }

  private CompletableFuture<JobResult> submit(DataStream<String> results, Path... jars) {
    JobGraph job = recording(results);
    Stream.of(jars).forEach(jar -> job.addJar(new org.apache.flink.core.fs.Path(jar.toUri())));
    return submit(job);
  }

  private CompletableFuture<JobResult> submit(JobGraph job) {
    return cluster
        .submitJob(job)
        .thenCompose(submitted -> cluster.requestJobResult(job.getJobID()));
  }

  private static void await(CompletableFuture<JobResult> job) throws Exception {
    job.get().toJobExecutionResult(JobJarsTest.class.getClassLoader());
  }

  @Test
  void twoLibrariesInOneJobEachRunTheirOwnCode() throws Exception {
    await(submit(greet(function("shout").applyTo(Cluster.environment().fromData("ann"))), ENGLISH));
    assertThat(RESULTS).containsExactly("hello ANN");
  }

  @Test
  void twoJobsRunDifferentBuildsOfOneNameAtOnce() throws Exception {
    CompletableFuture<JobResult> english =
        submit(
            greet(Cluster.environment().fromData("ann")).filter(x -> BOTH_RUNNING.await() >= 0),
            ENGLISH);
    CompletableFuture<JobResult> french =
        submit(
            greet(Cluster.environment().fromData("bo")).filter(x -> BOTH_RUNNING.await() >= 0),
            FRENCH);
    await(english);
    await(french);
    assertThat(RESULTS).containsExactlyInAnyOrder("hello ann", "bonjour bo");
  }

  @Test
  void aJobThatBringsFerrowIsSubmittedThreeTimes() throws Exception {
    for (int i = 0; i < 3; i++) {
      await(submit(greet(Cluster.environment().fromData("ann")), ENGLISH, FERROW));
      System.gc();
    }
    assertThat(RESULTS).containsExactly("hello ann", "hello ann", "hello ann");
  }

  @Test
  void aJobWithoutItsFunctionJarSaysSo() {
    assertThatThrownBy(() -> await(submit(greet(Cluster.environment().fromData("ann")))))
        .rootCause()
        .hasMessageContaining("no Rust library \"greeter\"");
  }

  @Test
  void theJobsConfigurationChoosesTheDirectory(@TempDir Path temp) throws Exception {
    // The client's bridge is loaded by now, so only the job's own copy meets the setting.
    greet(Cluster.environment().fromData(""));
    Configuration configuration = new Configuration();
    configuration.setString(
        "ferrow.native.dir", Files.createFile(temp.resolve("a file")).toString());
    DataStream<String> greetings =
        greet(StreamExecutionEnvironment.getExecutionEnvironment(configuration).fromData("ann"));
    assertThatThrownBy(() -> await(submit(greetings, ENGLISH, FERROW)))
        .hasStackTraceContaining("a file: it is not writable");
  }

  @Test
  void aJarThatIsReplacedAtItsPathRunsItsNewCode(@TempDir Path temp) throws Exception {
    Path jar = temp.resolve("greeter.jar");
    for (Path build : List.of(ENGLISH, FRENCH)) {
      Files.copy(build, jar, StandardCopyOption.REPLACE_EXISTING);
      JobGraph job = recording(greet(Cluster.environment().fromData("ann")));
      job.setClasspaths(List.of(jar.toUri().toURL()));
      await(submit(job));
    }
    assertThat(RESULTS).containsExactly("hello ann", "bonjour ann");
  }
}
