package io.ferrow.cluster;

import static io.ferrow.cluster.Checkpoints.ALIGNED;
import static io.ferrow.cluster.Checkpoints.UNALIGNED;
import static io.ferrow.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fault in the middle of a job loses no row and duplicates none, and its exception names it. */
class RecoveryTest {
  @RegisterExtension static final StandaloneCluster CLUSTER = new StandaloneCluster();

  private interface Fault {
    void strike() throws Exception;
  }

  @Test
  void aSidecarIsKilled() throws Exception {
    Job job = CLUSTER.submit(Host.SIDECAR, ALIGNED);
    ProcessHandle sidecar = CLUSTER.taskManagers().get(0).sidecars().get(0);

    survive(job, sidecar::destroyForcibly);

    assertFailedOnce(job, "(process " + sidecar.pid() + ") was killed by signal 9 (SIGKILL");
  }

  @Test
  void aSidecarSegfaults() throws Exception {
    Job job = CLUSTER.submit(Host.SIDECAR, ALIGNED);

    survive(job, job::trip);

    assertFailedOnce(job, Host.SIDECAR.symptom, "Its last output:", "tripped at ");
  }

  @Test
  void aPanicUnderJniSparesTheOtherJob() throws Exception {
    Job bystander = CLUSTER.submit(Host.JNI, ALIGNED);
    Job job = CLUSTER.submit(Host.JNI, ALIGNED);
    assertThat(bystander.taskManagers()).containsAll(job.taskManagers());

    survive(job, job::trip);

    assertFailedOnce(job, Host.JNI.symptom, "crashing.rs", "tripped");
    assertThat(bystander.committed().missing()).as("the other job's rows to come").isPositive();
    bystander.finishExactlyOnce();
    assertThat(bystander.failures()).isEmpty();
  }

  @Test
  void aTaskManagerIsKilled() throws Exception {
    Job job = CLUSTER.submit(Host.SIDECAR, ALIGNED);
    TaskManager victim = CLUSTER.taskManagers().get(0);
    List<ProcessHandle> sidecars = victim.sidecars();
    assertThat(sidecars).isNotEmpty().allMatch(RecoveryTest::isRunning);

    try {
      survive(job, victim.process()::destroyForcibly);

      assertThat(job.failures()).anyMatch(failure -> failure.contains(victim.id()));
      assertThat(job.taskManagers()).isNotEmpty().doesNotContain(victim.id());
      eventually(
          "its sidecars have exited", () -> sidecars.stream().noneMatch(RecoveryTest::isRunning));
    } finally {
      sidecars.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anUnalignedCheckpointRestoresWhatWasInFlight(Host host) throws Exception {
    Job job = CLUSTER.submit(host, UNALIGNED);

    survive(
        job,
        () -> {
          job.awaitBackPressure();
          job.awaitCheckpoint();
          job.trip();
        });

    assertFailedOnce(job, host.symptom);
    JsonNode restored = job.restoredCheckpoint();
    assertThat(restored.path("checkpoint_type").asText()).isEqualTo("UNALIGNED_CHECKPOINT");
    assertThat(restored.path("persisted_data").asLong()).as("bytes in flight").isPositive();
  }

  private static void survive(Job job, Fault fault) throws Exception {
    long checkpoint = job.awaitHalfway();
    assertThat(job.failures()).isEmpty();

    fault.strike();
    job.awaitRestarts(1);

    JsonNode restored = job.restoredCheckpoint();
    assertThat(restored.path("id").asLong()).isGreaterThanOrEqualTo(checkpoint);
    Tally midway = job.committed();
    assertThat(midway.missing()).as("the rows still to come").isPositive();
    job.finishExactlyOnce();
    System.out.printf(
        "Restored checkpoint %s, with %s bytes in flight and %d rows committed. In the end: %s%n",
        restored.path("id"), restored.path("persisted_data"), midway.rows(), job.committed());
  }

  /** An orphan that has exited counts as alive until init reaps it, but it has no program. */
  private static boolean isRunning(ProcessHandle process) {
    return process.info().command().isPresent();
  }

  private static void assertFailedOnce(Job job, String... words) throws Exception {
    assertThat(job.failures()).singleElement(STRING).contains("Rust function trip").contains(words);
    assertThat(CLUSTER.taskManagers()).as("the TaskManagers alive").hasSize(2);
  }
}
