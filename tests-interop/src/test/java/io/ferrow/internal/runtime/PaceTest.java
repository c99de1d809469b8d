package io.ferrow.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.internal.plan.Host;
import io.ferrow.internal.plan.Settings;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The size and number of batches, for given times. */
class PaceTest {
  private static Pace pace(Host host, Integer chosenRows) {
    Settings settings = new Settings();
    settings.host = host;
    settings.batchRows = chosenRows;
    return new Pace(settings, false, false, false);
  }

  /** The rows and the batches in flight after full batches that took this long. */
  private static List<Integer> after(Pace pace, int batches, long millis) {
    for (int i = 0; i < batches; i++) {
      pace.finished(pace.rows(), TimeUnit.MILLISECONDS.toNanos(millis));
    }
    return List.of(pace.rows(), pace.inFlight());
  }

  @Test
  void itStartsSmallGrowsWhileQuickAndShrinksWhenSlow() {
    Pace pace = pace(Host.SIDECAR, null);
    assertThat(after(pace, 9, 50)).containsExactly(1, 2);
    assertThat(after(pace, 1, 1)).containsExactly(2, 4);
    assertThat(after(pace, 19, 1)).containsExactly(4096, 4);
    assertThat(after(pace, 1, 110)).containsExactly(2048, 2);
    assertThat(after(pace, 1, 3_600_000)).containsExactly(1, 2);
  }

  @Test
  void aFunctionThatTakesWholeBatchesKeepsThem() {
    assertThat(after(new Pace(new Settings(), true, false, false), 9, 3_600_000)).startsWith(256);
  }

  @Test
  void aBatchThatWasNotFullProvesNothing() {
    Pace pace = pace(Host.worker("7070"), null);
    after(pace, 8, 1);
    pace.finished(3, 1);
    assertThat(pace.rows()).isEqualTo(256);
  }

  @Test
  void chosenRowsStayAndJniNeedsFewer() {
    assertThat(after(pace(Host.SIDECAR, 1000), 9, 1)).startsWith(1000);
    assertThat(after(pace(Host.SIDECAR, 1000), 9, 1000)).startsWith(1000);
    assertThat(after(pace(Host.JNI, null), 19, 1)).startsWith(256);
  }
}
