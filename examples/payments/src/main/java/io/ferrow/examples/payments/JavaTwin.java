package io.ferrow.examples.payments;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** The Rust pipeline in Java. Its accumulator has the type of Rust's, and its windows the uid. */
public final class JavaTwin {
  private static final ObjectReader JSON = new ObjectMapper().readerFor(Payment.class);
  private static final Map<String, Integer> PER_HUNDRED = Map.of("EUR", 100, "GBP", 117, "USD", 92);
  private static final TypeInformation<Row> TOTAL =
      Types.ROW_NAMED(new String[] {"count", "cents"}, Types.LONG, Types.LONG);
  private static final TypeInformation<Row> REPORT =
      Types.ROW_NAMED(
          new String[] {"card", "end", "count", "cents"},
          Types.LONG,
          Types.LONG,
          Types.LONG,
          Types.LONG);

  private JavaTwin() {}

  static DataStream<Row> reports(DataStream<byte[]> messages) {
    return messages
        .map(message -> JSON.<Payment>readValue(message), Types.POJO(Payment.class))
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Payment>forBoundedOutOfOrderness(Main.OUT_OF_ORDERNESS)
                .withTimestampAssigner((payment, none) -> payment.time))
        .filter(payment -> payment.approved)
        .map(JavaTwin::inEuros)
        .keyBy(payment -> payment.card, Types.LONG)
        .window(Main.WINDOWS)
        .aggregate(new Total(), JavaTwin::report, TOTAL, REPORT)
        .uid("report");
  }

  private static Payment inEuros(Payment payment) {
    payment.cents = payment.cents * PER_HUNDRED.get(payment.currency) / 100;
    payment.currency = "EUR";
    return payment;
  }

  private static void report(
      Long card, TimeWindow window, Iterable<Row> totals, Collector<Row> out) {
    Row total = totals.iterator().next();
    out.collect(Row.of(card, window.getEnd(), total.getField(0), total.getField(1)));
  }

  /** A message. */
  public static final class Payment {
    public long card;
    public long cents;
    public String currency;
    public boolean approved;
    public long time;
  }

  private static final class Total implements AggregateFunction<Payment, Row, Row> {
    private static final long serialVersionUID = 1L;

    @Override
    public Row createAccumulator() {
      return Row.of(0L, 0L);
    }

    @Override
    public Row add(Payment payment, Row total) {
      return merge(total, Row.of(1L, payment.cents));
    }

    @Override
    public Row getResult(Row total) {
      return total;
    }

    @Override
    public Row merge(Row one, Row other) {
      return Row.of(
          one.<Long>getFieldAs(0) + other.<Long>getFieldAs(0),
          one.<Long>getFieldAs(1) + other.<Long>getFieldAs(1));
    }
  }
}
