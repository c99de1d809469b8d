package io.ferrow.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.plan.Host;
import io.ferrow.internal.plan.Planner;
import io.ferrow.internal.plan.Settings;
import io.ferrow.internal.plan.Use;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.junit.jupiter.api.Test;

/** The size and number of batches, for given times. */
class PaceTest {
  private static Pace pace(Host host, Integer chosenRows, String... functions) {
    Settings settings = new Settings();
    settings.host = host;
    settings.batchRows = chosenRows;
    PackagedLibrary library = PackagedLibrary.find("fixtures", PaceTest.class.getClassLoader());
    List<Use> uses =
        Stream.of(functions)
            .map(name -> new Use("fixtures", library.signature(name), settings))
            .toList();
    return Pace.of(new Planner(NativeDirectory.from()).plan(uses, Types.LONG, null));
  }

  /** The rows and the batches in flight after full batches that took this long in Rust. */
  private static List<Integer> after(Pace pace, int batches, long millis) {
    return after(pace, batches, millis, 0);
  }

  private static List<Integer> after(Pace pace, int batches, long millis, long elsewhere) {
    for (int i = 0; i < batches; i++) {
      long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
      pace.finished(pace.rows(), nanos + TimeUnit.MILLISECONDS.toNanos(elsewhere), nanos);
    }
    return List.of(pace.rows(), pace.inFlight());
  }

  @Test
  void itStartsSmallGrowsWhileQuickAndShrinksWhenSlow() {
    Pace pace = pace(Host.SIDECAR, null, "double");
    assertThat(after(pace, 9, 50)).containsExactly(1, 2);
    assertThat(after(pace, 1, 1)).containsExactly(2, 4);
    assertThat(after(pace, 19, 1)).containsExactly(2800, 4);
    assertThat(after(pace, 1, 110)).containsExactly(1400, 2);
    assertThat(after(pace, 1, 1, 110)).containsExactly(700, 2);
    assertThat(after(pace, 1, 3_600_000)).containsExactly(1, 2);
  }

  @Test
  void batchesGrowOnlyUntilTheCrossingNoLongerMatters() {
    Pace pace = pace(Host.SIDECAR, null, "double");
    after(pace, 6, 1);
    assertThat(after(pace, 9, 2)).startsWith(64);
    assertThat(after(pace, 9, 8)).startsWith(64);
    assertThat(after(pace, 2, 9)).startsWith(16);
  }

  @Test
  void aLongRoundTripDoesNotKeepBatchesSmall() {
    assertThat(after(pace(Host.worker("7070"), null, "double"), 19, 1, 120)).startsWith(2800);
    assertThat(after(pace(Host.worker("7070"), null, "double"), 19, 50, 120)).startsWith(1);
  }

  @Test
  void aFunctionThatTakesWholeBatchesKeepsThem() {
    assertThat(after(pace(Host.JNI, null, "batch_size"), 9, 3_600_000)).startsWith(256);
    assertThat(after(pace(Host.JNI, null, "double", "batch_size"), 9, 1)).startsWith(4096);
  }

  @Test
  void aBatchThatWasNotFullProvesNothing() {
    Pace pace = pace(Host.worker("7070"), null, "double");
    after(pace, 8, 1);
    pace.finished(3, 1, 1);
    assertThat(pace.rows()).isEqualTo(256);
  }

  @Test
  void chosenRowsStayAndJniNeedsFewer() {
    assertThat(after(pace(Host.SIDECAR, 1000, "double"), 9, 1)).startsWith(1000);
    assertThat(after(pace(Host.SIDECAR, 1000, "double"), 9, 1000)).startsWith(1000);
    assertThat(after(pace(Host.JNI, null, "double"), 19, 1)).startsWith(256);
  }
}
