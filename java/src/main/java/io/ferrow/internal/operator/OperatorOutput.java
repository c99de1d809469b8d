package io.ferrow.internal.operator;

import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.runtime.Downstream;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

/** Gives a plan's results to the operators that follow. */
final class OperatorOutput implements Downstream {
  private final Plan plan;
  private final Output<StreamRecord<Object>> output;

  /** Whether a step that makes watermarks has marked it so. */
  private boolean isIdle;

  @SuppressWarnings("unchecked") // The plan's results are of the operator's output type.
  OperatorOutput(Plan plan, Output<?> output) {
    this.plan = plan;
    this.output = (Output<StreamRecord<Object>>) output;
  }

  @Override
  public void emit(StreamRecord<Object> record) {
    // A chained operator may reuse the record for its own result.
    Object value = record.getValue();
    try {
      output.collect(record);
    } catch (RuntimeException e) {
      throw plan.maker() == null ? e : ResultClass.explain(plan.maker(), null, value, e);
    }
  }

  @Override
  @SuppressWarnings("unchecked") // The tag's type was checked when the job was built.
  public void emit(OutputTag<?> side, StreamRecord<Object> record) {
    Object value = record.getValue();
    try {
      output.collect((OutputTag<Object>) side, record);
    } catch (RuntimeException e) {
      boolean isFailure = plan.steps.stream().anyMatch(step -> side.equals(step.failureTag()));
      throw isFailure ? e : ResultClass.explain(plan.first(), side, value, e);
    }
  }

  @Override
  public void emitWatermark(long timestamp) {
    if (isIdle) {
      isIdle = false;
      output.emitWatermarkStatus(WatermarkStatus.ACTIVE);
    }
    output.emitWatermark(new Watermark(timestamp));
  }

  boolean isIdle() {
    return isIdle;
  }

  /** It stays so until the next watermark. */
  void markIdle() {
    isIdle = true;
    output.emitWatermarkStatus(WatermarkStatus.IDLE);
  }
}
