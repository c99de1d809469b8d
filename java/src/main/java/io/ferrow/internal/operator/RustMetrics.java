package io.ferrow.internal.operator;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** The operator's metrics, in the group {@code ferrow}. */
final class RustMetrics {
  final Counter batches;
  final Counter rowsIn;
  final Counter rowsOut;
  final Counter bytesIn;
  final Counter bytesOut;
  final Counter rustNanos;
  final Counter errors;
  final Counter stateFetches;
  final AtomicInteger batchesInFlight = new AtomicInteger();

  RustMetrics(MetricGroup operator) {
    MetricGroup group = operator.addGroup("ferrow");
    batches = group.counter("batches");
    rowsIn = group.counter("rowsIn");
    rowsOut = group.counter("rowsOut");
    bytesIn = group.counter("bytesIn");
    bytesOut = group.counter("bytesOut");
    rustNanos = group.counter("rustNanos");
    errors = group.counter("errors");
    stateFetches = group.counter("stateFetches");
    group.gauge("batchesInFlight", batchesInFlight::get);
  }
}
