package io.ferrow.cluster;

import static io.ferrow.cluster.Checkpoints.ALIGNED;
import static io.ferrow.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs that come, fail and go leave nothing behind in a TaskManager. */
class LeakTest {
  @RegisterExtension static final StandaloneCluster CLUSTER = new StandaloneCluster();

  /** Each has four submissions and ten restarts. */
  private static final int ROUNDS = 5;

  /** The JVM itself still compiles code and takes a few MiB in steps. */
  private static final long MOST_GROWTH_KIB = 8 << 10;

  private final Map<TaskManager, List<Long>> residentKib = new LinkedHashMap<>();

  @Test
  void twentySubmissionsAndFiftyRestarts() throws Exception {
    Map<TaskManager, Footprint> baselines = warmUp();

    for (int round = 0; round < ROUNDS; round++) {
      for (Host host : Host.values()) {
        Job job = restarted(host, 2);
        // Finishing takes much longer than cancelling.
        if (round % 2 == 0) {
          job.finishExactlyOnce();
        } else {
          job.cancel();
        }
        sampleMemory();
        restarted(host, 3).cancel();
        sampleMemory();
      }
    }

    for (TaskManager taskManager : baselines.keySet()) {
      assertReturns(taskManager, baselines.get(taskManager));
    }
    residentKib.forEach(LeakTest::assertLevelledOff);
  }

  /** Has Flink start all that it starts on demand, and shows that the counts see a running job. */
  private static Map<TaskManager, Footprint> warmUp() throws Exception {
    Job jni = restarted(Host.JNI, 1);
    Job sidecar = restarted(Host.SIDECAR, 1);
    for (TaskManager taskManager : CLUSTER.taskManagers()) {
      Footprint busy = Footprint.of(taskManager);
      System.out.printf("%s with two jobs: %s%n", taskManager.id(), busy.summary());
      assertThat(busy.handles()).isPositive();
      assertThat(busy.children()).isPositive();
      assertThat(busy.threads()).anyMatch(name -> name.startsWith("ferrow-"));
      assertThat(busy.openFiles()).anyMatch(LeakTest::isOfAJob);
      assertThat(busy.tempFiles()).anyMatch(LeakTest::isOfAJob);
    }
    jni.finishExactlyOnce();
    sidecar.finishExactlyOnce();
    CLUSTER.awaitIdle();

    Map<TaskManager, Footprint> baselines = new LinkedHashMap<>();
    for (TaskManager taskManager : CLUSTER.taskManagers()) {
      eventually(
          "Flink has deleted the jobs' jars",
          () -> Footprint.of(taskManager).tempFiles().stream().noneMatch(LeakTest::isOfAJob));
      Footprint baseline = Footprint.of(taskManager);
      assertThat(baseline.handles()).isZero();
      assertThat(baseline.children()).isZero();
      baselines.put(taskManager, baseline);
    }
    assertThat(baselines).hasSize(2);
    return baselines;
  }

  private static boolean isOfAJob(String file) {
    return file.contains("/blobStorage/job_");
  }

  private static Job restarted(Host host, int restarts) throws Exception {
    Job job = CLUSTER.submit(host, ALIGNED);
    for (int restart = 1; restart <= restarts; restart++) {
      job.trip();
      job.awaitRestarts(restart);
    }
    assertThat(job.failures())
        .hasSize(restarts)
        .allMatch(failure -> failure.contains(host.symptom));
    return job;
  }

  private void sampleMemory() throws Exception {
    CLUSTER.awaitIdle();
    for (TaskManager taskManager : CLUSTER.taskManagers()) {
      residentKib
          .computeIfAbsent(taskManager, first -> new ArrayList<>())
          .add(Footprint.of(taskManager).residentKib());
    }
  }

  private static void assertReturns(TaskManager taskManager, Footprint baseline) throws Exception {
    System.out.printf("%s at first: %s%n", taskManager.id(), baseline.summary());
    try {
      eventually(
          taskManager.id() + " is back at its baseline",
          () -> Footprint.of(taskManager).surplusOver(baseline).isEmpty());
    } catch (AssertionError e) {
      throw new AssertionError("It has gained " + Footprint.of(taskManager).surplusOver(baseline));
    }
    System.out.printf("%s at last:  %s%n", taskManager.id(), Footprint.of(taskManager).summary());
  }

  private static void assertLevelledOff(TaskManager taskManager, List<Long> samples) {
    long earlier = median(samples.subList(0, samples.size() / 2));
    long later = median(samples.subList(samples.size() / 2, samples.size()));
    System.out.printf(
        "%s resident KiB: median %d in the earlier half and %d in the later, of %s%n",
        taskManager.id(), earlier, later, samples);
    assertThat(later - earlier).as("growth in KiB").isLessThan(MOST_GROWTH_KIB);
  }

  private static long median(List<Long> samples) {
    return samples.stream().sorted().toList().get(samples.size() / 2);
  }
}
