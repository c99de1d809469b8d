package io.ferrow.windows;

import io.ferrow.RustFunction;
import io.ferrow.testing.Fixtures;
import java.time.Duration;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.datastream.WindowedStream;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.evictors.Evictor;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;

/** One choice of windows, for Flink's operator and for Rust. A null leaves Flink's default. */
record Windowing(
    WindowAssigner<?, ?> assigner,
    Trigger<?, ?> trigger,
    Evictor<?, ?> evictor,
    long lateness,
    boolean keepsLateRecords,
    Twin twin) {
  static final TypeInformation<Row> READING =
      Fixtures.row("key", Types.INT, "value", Types.LONG, "gap", Types.LONG, "time", Types.LONG);
  static final OutputTag<Row> LATE = new OutputTag<>("late", READING);

  static Windowing of(WindowAssigner<?, ?> assigner, Twin twin) {
    return new Windowing(assigner, null, null, 0, false, twin);
  }

  @SuppressWarnings("unchecked")
  SingleOutputStreamOperator<String> inJava(KeyedStream<Row, Integer> input) {
    WindowedStream<Row, Integer, Window> windows =
        input.window((WindowAssigner<Row, Window>) assigner);
    if (trigger != null) {
      windows.trigger((Trigger<Row, Window>) trigger);
    }
    if (evictor != null) {
      windows.evictor((Evictor<Row, Window>) evictor);
    }
    if (keepsLateRecords) {
      windows.sideOutputLateData(LATE);
    }
    return twin.applyTo(windows.allowedLateness(Duration.ofMillis(lateness)));
  }

  RustFunction inRust() {
    RustFunction function =
        twin.function().inWindows(assigner).withAllowedLateness(Duration.ofMillis(lateness));
    function = trigger == null ? function : function.withTrigger(trigger);
    function = evictor == null ? function : function.withEvictor(evictor);
    return keepsLateRecords ? function.withLateRecordsTo(LATE) : function;
  }
}
