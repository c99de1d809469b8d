package io.ferrow.hosts;

import static io.ferrow.testing.Eventually.eventually;
import static io.ferrow.testing.Fixtures.function;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RustFunction;
import io.ferrow.testing.Harness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches in flight to another process. */
@Timeout(120)
@SuppressWarnings("try")
class InFlightTest {
  @RegisterExtension static final Hosts HOSTS = new Hosts();

  @ParameterizedTest
  @ValueSource(strings = {"sidecar", "worker"})
  void orderIsKeptAndNoMoreThanTheLimitIsInFlight(String host) throws Exception {
    OutputTag<Tuple2<String, String>> tag = RustFunction.failureTag("failed", Types.STRING);
    RustFunction check =
        HOSTS.in(host, "check").withBatchRows(1).withBatchesInFlight(3).withFailuresTo(tag);
    try (Harness<String> harness = Harness.open(check, Types.STRING).pipelined()) {
      List<Object> expected = new ArrayList<>();
      for (long i = 0; i < 1000; i++) {
        harness.processElement(i % 10 == 0 ? "x" + i : "" + i, i);
        harness.processWatermark(i);
        if (i % 10 != 0) {
          expected.add(new StreamRecord<>(i, i));
        }
        expected.add(new Watermark(i));
        // Two records are in flight at most, and three watermarks are behind them.
        assertThat(harness.getOutput().size()).isGreaterThanOrEqualTo(expected.size() - 5);
      }
      harness.flush();
      assertThat(harness.events()).isEqualTo(expected);
      assertThat(harness.getSideOutput(tag))
          .hasSize(100)
          .allMatch(failed -> failed.getValue().f0.equals("x" + failed.getTimestamp()));
    }
  }

  @Test
  void aWatermarkAndABarrierWaitForWhatIsInFlight() throws Exception {
    RustFunction slow = HOSTS.in("sidecar", "misbehave").withBatchRows(1);
    try (Harness<String> harness = Harness.open(slow, Types.STRING).pipelined()) {
      harness.processElement("dawdle", 1);
      harness.processWatermark(1);
      assertThat(harness.events()).isEmpty();
      harness.flush();
      assertThat(harness.events()).hasSize(2).endsWith(new Watermark(1));
    }
  }

  @Test
  void aFullBatchNeedsNeitherMoreInputNorTheFlushDelayToLeave() throws Exception {
    RustFunction lazy =
        HOSTS.in("sidecar", "double").withBatchRows(1).withFlushDelay(Duration.ofDays(1));
    try (Harness<Long> harness = Harness.open(lazy, Types.LONG).pipelined()) {
      harness.setProcessingTime(0);
      harness.send(1L);
      for (long now = 10; now <= 1000 && harness.values().isEmpty(); now += 10) {
        Thread.sleep(10);
        harness.setProcessingTime(now);
      }
      assertThat(harness.values()).containsExactly(2L);
    }
  }

  /** Sixteen requests and their replies are each far more than any buffer on the way holds. */
  @ParameterizedTest
  @ValueSource(strings = {"sidecar", "worker"})
  void fullBuffersBothWaysDoNotDeadlock(String host) throws Exception {
    byte[][] inputs = new byte[40][1 << 20];
    IntStream.range(0, inputs.length).forEach(i -> Arrays.fill(inputs[i], (byte) i));
    RustFunction inflate = HOSTS.in(host, "inflate").withBatchesInFlight(16);
    @SuppressWarnings("unchecked")
    var type = (TypeInformation<byte[]>) Types.PRIMITIVE_ARRAY(Types.BYTE);
    List<Object> outputs = Harness.run(inflate, type, inputs);
    assertThat(outputs).hasSize(120);
    for (int i = 0; i < outputs.size(); i++) {
      assertThat(Arrays.equals((byte[]) outputs.get(i), inputs[i / 3])).isTrue();
    }
  }

  /** With no back-pressure, the endless results would take all memory while nobody reads them. */
  @ParameterizedTest
  @ValueSource(strings = {"sidecar", "worker"})
  void aFunctionWaitsForItsReaderAndStopsWithIt(String host) throws Exception {
    RustFunction endless = HOSTS.in(host, "flood").withBatchRows(1);
    try (Harness<Long> harness = Harness.open(endless, Types.LONG).pipelined()) {
      harness.send(0L);
      Thread.sleep(2500);
      ProcessHandle.current()
          .children()
          .forEach(child -> assertThat(residentKib(child)).isLessThan(64 << 10));
    }
    eventually("it stops", () -> !Threads.of(HOSTS.worker().pid()).contains("function"));
    assertThat(ProcessHandle.current().children()).containsExactly(HOSTS.worker());
  }

  @Test
  void aWorkerEndsAnAsyncFunctionsRuntimeWithItsClient() throws Exception {
    long pid = HOSTS.worker().pid();
    try (Harness<Long> harness = Harness.open(HOSTS.in("worker", "tick"), Types.LONG)) {
      eventually("it starts", () -> Threads.of(pid).contains("ferrow-async"));
    }
    eventually("it ends", () -> !Threads.of(pid).contains("ferrow-async"));
  }

  @Test
  void anAsyncFunctionThatOnlyWaitsCountsAsHung() {
    RustFunction nap = HOSTS.in("sidecar", "nap").withHangTimeout(Duration.ofSeconds(2));
    assertThatThrownBy(() -> Harness.run(nap, Types.LONG, 86_400_000L))
        .hasMessageContaining("has not answered for 2000 ms");
  }

  private static long residentKib(ProcessHandle process) {
    try {
      String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
      return Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void optionsThatCannotWorkAreRefused() {
    RustFunction twice = function("double");
    assertThatThrownBy(() -> twice.withBatchesInFlight(17)).hasMessageContaining("1 to 16");
    for (String address : List.of("", "host", "host:0", "70000", "http://host:1", "unix:")) {
      assertThatThrownBy(() -> twice.inWorker(address))
          .hasMessageContaining("HOST:PORT or unix:PATH");
    }
  }
}
