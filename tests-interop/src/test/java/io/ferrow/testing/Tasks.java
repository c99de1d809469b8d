package io.ferrow.testing;

import io.ferrow.RustFunction;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;

/** Records for the fixtures that turn slow. The first {@link #QUICK} of them take no time. */
public final class Tasks {
  public static final TypeInformation<Row> TASK =
      Fixtures.row(
          "key", Types.LONG, "id", Types.LONG, "slow", Types.BOOLEAN, "note", Types.STRING);

  /** Enough for batches to reach their full size. */
  public static final int QUICK = 20_000;

  public static final int KEYS = 7;

  private Tasks() {}

  public static Row task(long id) {
    return Row.of(id % KEYS, id, id >= QUICK, "note " + id);
  }

  /** Has it take 50 ms for each slow task. */
  public static RustFunction slow(RustFunction function) {
    return function.withParameter("millis", "50");
  }

  public static long idOf(Object task) {
    return ((Row) task).<Long>getFieldAs("id");
  }

  public static List<Long> ids(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }
}
