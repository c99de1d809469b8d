package io.ferrow.examples.sessions;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** The job, with either function in it. It gives a line for each session and each late click. */
public final class Sessions {
  private static final long GAP_MILLIS = 500;

  private Sessions() {}

  public static RustFunction rustFunction() {
    return RustLibrary.fromResource("sessions")
        .function("sessions")
        .withParameter("gap", Long.toString(GAP_MILLIS));
  }

  public static DataStream<String> inRust(RustFunction sessions, DataStream<Row> clicks) {
    return lines(sessions.applyTo(byUser(clicks)));
  }

  public static DataStream<String> inJava(DataStream<Row> clicks) {
    return lines(byUser(clicks).process(new JavaTwin(GAP_MILLIS), JavaTwin.SESSION));
  }

  private static KeyedStream<Row, String> byUser(DataStream<Row> clicks) {
    return clicks.keyBy(click -> click.getFieldAs(0), Types.STRING);
  }

  private static DataStream<String> lines(SingleOutputStreamOperator<Row> sessions) {
    // With one uid, either function finds the other's state.
    sessions.uid("sessions");
    DataStream<Row> late = sessions.getSideOutput(JavaTwin.LATE);
    return sessions.process(new Line("session")).union(late.process(new Line("late")));
  }

  private static final class Line extends ProcessFunction<Row, String> {
    private static final long serialVersionUID = 1L;

    private final String label;

    Line(String label) {
      this.label = label;
    }

    @Override
    public void processElement(Row row, Context ctx, Collector<String> out) {
      StringBuilder line = new StringBuilder(label);
      for (int i = 0; i < row.getArity(); i++) {
        line.append(' ').append(row.getField(i));
      }
      out.collect(line + " at " + ctx.timestamp());
    }
  }
}
