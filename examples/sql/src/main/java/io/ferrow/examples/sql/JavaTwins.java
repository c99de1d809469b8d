package io.ferrow.examples.sql;

import java.util.Locale;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.types.Row;

/** The Rust functions in Java. */
public final class JavaTwins {
  private JavaTwins() {}

  static void register(TableEnvironment tables) {
    tables.createTemporarySystemFunction("host_of", HostOf.class);
    tables.createTemporarySystemFunction("hashtags", Hashtags.class);
    tables.createTemporarySystemFunction("weighted_mean", WeightedMean.class);
  }

  /** The host of a link, or null. */
  public static final class HostOf extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public String eval(String link) {
      int scheme = link == null ? -1 : link.indexOf("://");
      return scheme < 0
          ? null
          : link.substring(scheme + 3).split("[/?]", 2)[0].toLowerCase(Locale.ROOT);
    }
  }

  /** A text's hashtags, in order. */
  @FunctionHint(output = @DataTypeHint("ROW<tag STRING, place INT>"))
  public static final class Hashtags extends TableFunction<Row> {
    private static final long serialVersionUID = 1L;

    public void eval(String text) {
      int place = 0;
      for (String word : (text == null ? "" : text).split(" ")) {
        if (word.startsWith("#")) {
          collect(Row.of(word.substring(1), ++place));
        }
      }
    }
  }

  /** The accumulator of a mean. */
  public static final class Sums {
    public long sum;
    public long weight;
  }

  /** A mean that leaves out nulls. */
  public static final class WeightedMean extends AggregateFunction<Double, Sums> {
    private static final long serialVersionUID = 1L;

    @Override
    public Sums createAccumulator() {
      return new Sums();
    }

    public void accumulate(Sums sums, Long stars, Long weight) {
      if (stars != null) {
        sums.sum += stars * weight;
        sums.weight += weight;
      }
    }

    public void retract(Sums sums, Long stars, Long weight) {
      accumulate(sums, stars, -weight);
    }

    @Override
    public Double getValue(Sums sums) {
      return sums.weight == 0 ? null : (double) sums.sum / sums.weight;
    }
  }
}
