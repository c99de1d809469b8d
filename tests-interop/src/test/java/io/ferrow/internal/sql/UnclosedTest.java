package io.ferrow.internal.sql;

import static io.ferrow.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.plan.Host;
import io.ferrow.internal.plan.Settings;
import io.ferrow.internal.plan.Use;
import io.ferrow.internal.protocol.Signature;
import java.util.List;
import org.apache.flink.table.functions.FunctionContext;
import org.junit.jupiter.api.Test;

/** A function as Flink uses it in a source's watermark: with a bare context, and never closed. */
class UnclosedTest {
  @Test
  void itRunsAndItsSidecarEndsOnceItIsCollected() throws Exception {
    ProcessHandle sidecar = ProcessHandle.of(processIdOfAForgottenFunction()).orElseThrow();
    assertThat(sidecar).isNotEqualTo(ProcessHandle.current());
    eventually(
        "the sidecar has exited",
        () -> {
          System.gc();
          return !sidecar.isAlive();
        });
  }

  private long processIdOfAForgottenFunction() {
    Signature signature =
        PackagedLibrary.find("fixtures", getClass().getClassLoader()).signature("process_id");
    Settings settings = new Settings();
    settings.host = Host.SIDECAR;
    RustScalar function =
        new RustScalar(
            new Definition(new Use("fixtures", signature, settings)).withArguments(List.of()));
    function.open(new FunctionContext(null));
    return (Long) function.eval();
  }
}
