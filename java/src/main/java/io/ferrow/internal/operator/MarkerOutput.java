package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.runtime.Driver;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

/**
 * Keeps Flink's markers of idleness and of backlog behind the records that came before them. With
 * two inputs, Flink emits those from final methods.
 */
final class MarkerOutput<R> implements Output<StreamRecord<R>> {
  private final Output<StreamRecord<R>> output;
  private final Plan plan;
  private final Driver driver;

  MarkerOutput(Output<StreamRecord<R>> output, Plan plan, Driver driver) {
    this.output = output;
    this.plan = plan;
    this.driver = driver;
  }

  @Override
  public void emitWatermarkStatus(WatermarkStatus status) {
    // As with Flink's own assigner, the step that makes the watermarks says when they pause.
    if (plan.watermarker() != null) {
      return;
    }
    driver.mark(status.isIdle(), () -> output.emitWatermarkStatus(status));
  }

  @Override
  public void emitRecordAttributes(RecordAttributes attributes) {
    driver.mark(false, () -> output.emitRecordAttributes(attributes));
  }

  @Override
  public void emitLatencyMarker(LatencyMarker marker) {
    output.emitLatencyMarker(marker);
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    output.emitWatermark(watermark);
  }

  @Override
  public void collect(StreamRecord<R> record) {
    output.collect(record);
  }

  @Override
  public <X> void collect(OutputTag<X> tag, StreamRecord<X> record) {
    output.collect(tag, record);
  }

  @Override
  public void close() {
    output.close();
  }
}
