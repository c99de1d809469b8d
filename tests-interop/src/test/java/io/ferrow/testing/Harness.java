package io.ferrow.testing;

import io.ferrow.RustFunction;
import io.ferrow.RustPipeline;
import io.ferrow.internal.operator.InFlight;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.InstantiationUtil;

/** A function's operator in Flink's own test harness, where the test moves the clock. */
@SuppressWarnings("try")
public final class Harness<T> extends OneInputStreamOperatorTestHarness<T, Object> {
  private boolean isPipelined;

  private Harness(OneInputStreamOperator<T, Object> operator) throws Exception {
    super(operator);
  }

  public static <T> Harness<T> open(RustFunction function, TypeInformation<T> input)
      throws Exception {
    return open(function, input, Map.of());
  }

  public static <T> Harness<T> open(
      RustFunction function, TypeInformation<T> input, Map<String, String> configuration)
      throws Exception {
    return open(function.applyTo(Fixtures.streamOf(input)), configuration);
  }

  public static <T> Harness<T> open(RustPipeline pipeline, TypeInformation<T> input)
      throws Exception {
    return open(pipeline.applyTo(Fixtures.streamOf(input)), Map.of());
  }

  /** Opens the operator before a pipeline's only keyBy. */
  @SuppressWarnings("unchecked")
  public static <T> Harness<T> openFirst(RustPipeline pipeline, TypeInformation<T> input)
      throws Exception {
    DataStream<?> result = pipeline.applyTo(Fixtures.streamOf(input));
    Transformation<?> first = result.getTransformation().getInputs().get(0).getInputs().get(0);
    return open(
        new DataStream<>(result.getExecutionEnvironment(), (Transformation<Object>) first),
        Map.of());
  }

  public static <T> Harness<T> restore(
      RustFunction function, TypeInformation<T> input, OperatorSubtaskState saved)
      throws Exception {
    return open(function.applyTo(Fixtures.streamOf(input)), Map.of(), saved);
  }

  /** Opens the operator that gives this result, as a job would run it, on a snapshot or on null. */
  public static <T> Harness<T> planned(DataStream<Object> result, OperatorSubtaskState saved)
      throws Exception {
    return open(Stalls.planned(result), Map.of(), saved);
  }

  private static <T> Harness<T> open(DataStream<Object> result, Map<String, String> configuration)
      throws Exception {
    return open(result, configuration, null);
  }

  /** Ships the operator that gives this result as Flink would, and opens it. */
  @SuppressWarnings("unchecked")
  private static <T> Harness<T> open(
      DataStream<Object> result, Map<String, String> configuration, OperatorSubtaskState saved)
      throws Exception {
    OneInputStreamOperator<T, Object> operator =
        ((OneInputTransformation<T, Object>) result.getTransformation()).getOperator();
    Harness<T> harness = new Harness<>(InstantiationUtil.clone(operator));
    configuration.forEach(harness.getEnvironment().getJobConfiguration()::setString);
    harness.setup(result.getType().createSerializer(new SerializerConfigImpl()));
    return Harnesses.start(harness, saved);
  }

  /** The function's outputs for these inputs. */
  @SafeVarargs
  public static <T> List<Object> run(RustFunction function, TypeInformation<T> input, T... values)
      throws Exception {
    try (Harness<T> harness = open(function, input).pipelined()) {
      for (T value : values) {
        harness.send(value);
      }
      harness.flush();
      return harness.values();
    }
  }

  /** Leaves batches in flight. Otherwise each step waits for them, so all hosts look alike. */
  public Harness<T> pipelined() {
    isPipelined = true;
    return this;
  }

  @Override
  public void processElement(StreamRecord<T> record) throws Exception {
    super.processElement(record);
    settle();
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    super.processWatermark(watermark);
    settle();
  }

  private void settle() {
    if (!isPipelined) {
      InFlight.await(getOperator());
    }
  }

  public void send(T value) throws Exception {
    processElement(new StreamRecord<>(value));
  }

  public void flush() throws Exception {
    prepareSnapshotPreBarrier(0);
  }

  /** Every record, watermark and status so far, in order. */
  public List<Object> events() {
    return new ArrayList<>(getOutput());
  }

  public List<Object> values() {
    return getRecordOutput().stream().map(StreamRecord::getValue).collect(Collectors.toList());
  }

  @Override
  public void close() throws Exception {
    Harnesses.abandon(this);
  }
}
