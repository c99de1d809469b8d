package io.ferrow.internal.runtime;

import io.ferrow.internal.plan.Plan;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** The operator's metrics in the group {@code ferrow}, and under that each step's own. */
public final class RustMetrics {
  public final MetricGroup group;
  final Counter batches;
  final Counter bytesIn;
  final Counter bytesOut;
  final AtomicInteger batchesInFlight = new AtomicInteger();
  final AtomicInteger rowsWaiting = new AtomicInteger();
  final Counts all;

  /** Null unless the plan has windows. It is in the operator's own group, as Java's is. */
  public final Counter lateRecordsDropped;

  private final Counts[] steps;

  /** What is counted both for the operator and for each step. */
  static final class Counts {
    final Counter rowsIn;
    final Counter rowsOut;
    final Counter rustNanos;
    final Counter errors;

    Counts(MetricGroup group) {
      rowsIn = group.counter("rowsIn");
      rowsOut = group.counter("rowsOut");
      rustNanos = group.counter("rustNanos");
      errors = group.counter("errors");
    }
  }

  RustMetrics(MetricGroup operator, Plan plan) {
    group = operator.addGroup("ferrow");
    all = new Counts(group);
    lateRecordsDropped =
        plan.first().windows == null ? null : operator.counter("numLateRecordsDropped");
    batches = group.counter("batches");
    bytesIn = group.counter("bytesIn");
    bytesOut = group.counter("bytesOut");
    group.gauge("batchesInFlight", batchesInFlight::get);
    group.gauge("rowsWaiting", rowsWaiting::get);

    steps = new Counts[plan.steps.size()];
    Map<String, Integer> uses = new HashMap<>();
    for (int i = 0; i < steps.length; i++) {
      String function = plan.steps.get(i).function;
      int use = uses.merge(function, 1, Integer::sum);
      String name = use == 1 ? function : function + "-" + use;
      // A lone step's are the operator's.
      steps[i] =
          new Counts(
              steps.length == 1 ? new UnregisteredMetricsGroup() : group.addGroup("step", name));
    }
  }

  void countWork(int step, long rowsIn, long rowsOut, long nanos) {
    all.rustNanos.inc(nanos);
    steps[step].rustNanos.inc(nanos);
    steps[step].rowsIn.inc(rowsIn);
    steps[step].rowsOut.inc(rowsOut);
  }

  /** How many results a step has given. */
  public long rowsOutOf(int step) {
    return steps[step].rowsOut.getCount();
  }

  void countError(int step) {
    all.errors.inc();
    steps[step].errors.inc();
  }
}
