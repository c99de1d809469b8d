package io.ferrow.windows;

import io.ferrow.RustFunction;
import io.ferrow.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.datastream.WindowedStream;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** The window functions of the fixtures, in Java. */
enum Twin {
  /** An aggregate that shows the order of its records. */
  TRAIL,
  /** A commutative aggregate. */
  SUMMED,
  /** A reduction, which may give no output. */
  MIXED,
  /** All the records, which may give many. */
  LISTED;

  private static final TypeInformation<Row> TALLY_TYPE =
      Fixtures.row("count", Types.INT, "sum", Types.LONG);

  RustFunction function() {
    return Fixtures.function(name().toLowerCase(Locale.ROOT));
  }

  SingleOutputStreamOperator<String> applyTo(WindowedStream<Row, Integer, Window> windows) {
    return switch (this) {
      case TRAIL -> windows.aggregate(new Trail(), new Lines(this), Fixtures.TEXT, Types.STRING);
      case SUMMED -> windows.aggregate(new Tally(), new Lines(this), TALLY_TYPE, Types.STRING);
      case MIXED -> windows.reduce(Twin::mix, new Lines(this), Types.STRING);
      case LISTED -> windows.apply(new Lines(this), Types.STRING);
    };
  }

  private static long valueOf(Row reading) {
    return reading.getFieldAs(1);
  }

  private static Row mix(Row soFar, Row next) {
    long value = (valueOf(soFar) * 31 + valueOf(next)) % 1_000_003;
    return Row.of(next.getField(0), value, next.getField(2), next.getField(3));
  }

  private record Lines(Twin twin) implements WindowFunction<Row, String, Integer, Window> {
    @Override
    public void apply(Integer key, Window window, Iterable<Row> contents, Collector<String> out) {
      long start = window instanceof TimeWindow timed ? timed.getStart() : Long.MIN_VALUE;
      List<Row> rows = new ArrayList<>();
      contents.forEach(rows::add);
      for (Object shown : show(rows)) {
        out.collect(key + " " + start + " " + window.maxTimestamp() + " " + shown);
      }
    }

    private List<?> show(List<Row> rows) {
      if (twin == LISTED) {
        List<Object> parts = new ArrayList<>();
        for (int i = 0; i < rows.size(); i += 3) {
          parts.add(rows.stream().skip(i).limit(3).map(Twin::valueOf).toList());
        }
        return parts;
      }
      Row row = rows.get(0);
      if (twin == MIXED) {
        return valueOf(row) % 5 == 0 ? List.of() : List.of(valueOf(row));
      }
      return List.of(twin == TRAIL ? row.getField(0) : row.getField(0) + ":" + row.getField(1));
    }
  }

  private record Trail() implements AggregateFunction<Row, Row, Row> {
    @Override
    public Row createAccumulator() {
      return Row.of("");
    }

    @Override
    public Row add(Row reading, Row trail) {
      return merge(trail, Row.of(valueOf(reading) + ","));
    }

    @Override
    public Row getResult(Row trail) {
      return trail;
    }

    @Override
    public Row merge(Row one, Row other) {
      return Row.of("" + one.getField(0) + other.getField(0));
    }
  }

  private record Tally() implements AggregateFunction<Row, Row, Row> {
    @Override
    public Row createAccumulator() {
      return Row.of(0, 0L);
    }

    @Override
    public Row add(Row reading, Row tally) {
      return merge(tally, Row.of(1, valueOf(reading)));
    }

    @Override
    public Row getResult(Row tally) {
      return tally;
    }

    @Override
    public Row merge(Row one, Row other) {
      return Row.of(
          one.<Integer>getFieldAs(0) + other.<Integer>getFieldAs(0), valueOf(one) + valueOf(other));
    }
  }
}
