package io.ferrow.bench;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;

/** Three light steps: "fused" in Rust, as "separate" Rust operators, or in "java". */
final class PipelineJobs {
  private PipelineJobs() {}

  static DataStream<Row> apply(String side, DataStream<Row> events) {
    if (side.equals("java")) {
      return Jobs.apply("light", side, events).map(PipelineJobs::charge, JavaFunctions.PRICED);
    }
    RustLibrary library = RustLibrary.fromResource("bench");
    RustFunction light = library.function("light");
    RustFunction discounted = library.function("discounted");
    RustFunction taxed = library.function("taxed");
    return side.equals("fused")
        ? light.then(discounted).then(taxed).applyTo(events)
        : taxed.applyTo(discounted.applyTo(light.applyTo(events)));
  }

  private static Row charge(Row priced) {
    double total = priced.<Double>getFieldAs(2);
    return Row.of(
        priced.getField(0), priced.getField(1), (total > 100 ? total * 0.9 : total) * 1.2);
  }
}
