package io.ferrow.testing;

import io.ferrow.RustFunction;
import io.ferrow.RustLibrary;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/** The functions of {@code tests-interop/functions}, and the types and files that tests share. */
public final class Fixtures {
  public static final TypeInformation<Row> ORDER =
      row(
          "id",
          Types.LONG,
          "user",
          Types.STRING,
          "amount",
          Types.DOUBLE,
          "qty",
          Types.INT,
          "note",
          Types.STRING);
  public static final TypeInformation<Row> TEXT = row("text", Types.STRING);

  private Fixtures() {}

  /** The tests that are tagged {@code operator} run a second time, with this in a sidecar. */
  public static RustFunction function(String name) {
    RustFunction function = RustLibrary.fromResource("fixtures").function(name);
    return Boolean.getBoolean("ferrow.sidecar") ? function.inSidecar() : function;
  }

  /** A file that the build has made. */
  public static Path built(String path) {
    return Path.of(System.getProperty("ferrow.root"), path);
  }

  /** A Row type from names and types in turn. */
  public static TypeInformation<Row> row(Object... fields) {
    int arity = fields.length / 2;
    return new RowTypeInfo(
        IntStream.range(0, arity)
            .mapToObj(i -> fields[2 * i + 1])
            .toArray(TypeInformation<?>[]::new),
        IntStream.range(0, arity).mapToObj(i -> fields[2 * i]).toArray(String[]::new));
  }

  /** A stream of a type, for a job that is built and never run. */
  public static <T> DataStream<T> streamOf(TypeInformation<T> type) {
    return new StreamExecutionEnvironment().fromSequence(0, 0).map(i -> null, type);
  }
}
