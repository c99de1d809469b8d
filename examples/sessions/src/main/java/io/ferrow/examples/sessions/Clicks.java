package io.ferrow.examples.sessions;

import java.util.SplittableRandom;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** Seeded clicks that come out of order, some of them late. */
public final class Clicks {
  public static final TypeInformation<Row> TYPE =
      Types.ROW_NAMED(
          new String[] {"user", "page", "time"}, Types.STRING, Types.STRING, Types.LONG);

  private static final int MILLIS_APART = 10;
  private static final int MOST_DELAY = 2_000;
  private static final int AWAITED_DELAY = 1_700;

  private Clicks() {}

  /**
   * A click for each of some rising numbers, which must not be parallel.
   *
   * <p>Its watermark follows from its number too, and goes before it as a row with no user. So the
   * same clicks are late in every run, even one that restarts.
   */
  public static DataStream<Row> of(DataStream<Long> numbers) {
    return numbers
        .flatMap(Clicks::generate, TYPE)
        .setParallelism(1)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Row>forGenerator(context -> new Marks())
                .withTimestampAssigner((row, previous) -> row.getFieldAs(2)))
        .filter(row -> row.getField(0) != null)
        .setParallelism(1);
  }

  private static void generate(long number, Collector<Row> out) {
    SplittableRandom random = new SplittableRandom(number);
    long now = number * MILLIS_APART;
    out.collect(Row.of(null, null, now - now % 100 - AWAITED_DELAY));
    String user = "用户-" + random.nextInt(1 + random.nextInt(60));
    out.collect(Row.of(user, "/page/" + random.nextInt(20), now - random.nextInt(MOST_DELAY)));
  }

  private static final class Marks implements WatermarkGenerator<Row> {
    @Override
    public void onEvent(Row row, long time, WatermarkOutput output) {
      if (row.getField(0) == null) {
        output.emitWatermark(new Watermark(time));
      }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }
}
