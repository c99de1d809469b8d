package io.ferrow.bench;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;

/** The baselines: what the Rust functions do, as a careful Java programmer would write it. */
final class JavaFunctions {
  static final String CAMPAIGN_PATTERN = "[?&]utm_campaign=([a-z]+_[0-9]+)";

  static final TypeInformation<Row> PRICED =
      Types.ROW_NAMED(new String[] {"id", "user", "total"}, Types.LONG, Types.STRING, Types.DOUBLE);

  static final TypeInformation<Row> ENRICHED =
      Types.ROW_NAMED(
          new String[] {"id", "user", "country", "campaign", "total"},
          Types.LONG,
          Types.STRING,
          Types.STRING,
          Types.STRING,
          Types.DOUBLE);

  private JavaFunctions() {}

  static final class Light implements MapFunction<Row, Row> {
    private static final long serialVersionUID = 1L;

    @Override
    public Row map(Row event) {
      Row priced = new Row(3);
      priced.setField(0, event.getField(0));
      priced.setField(1, ((String) event.getField(1)).toUpperCase(Locale.ROOT));
      priced.setField(2, (Double) event.getField(3) * (Integer) event.getField(4));
      return priced;
    }
  }

  /** Changes its input in place, which is safe without object reuse and allocates the least. */
  static final class LightWhole implements MapFunction<Row, Row> {
    private static final long serialVersionUID = 1L;

    @Override
    public Row map(Row event) {
      event.setField(1, ((String) event.getField(1)).toUpperCase(Locale.ROOT));
      event.setField(3, (Double) event.getField(3) * (Integer) event.getField(4));
      return event;
    }
  }

  /** Binds only the fields that it needs, builds no tree, and reuses its reader and matcher. */
  static final class Heavy extends RichMapFunction<Row, Row> {
    private static final long serialVersionUID = 1L;

    private transient ObjectReader reader;
    private transient Matcher matcher;

    @Override
    public void open(OpenContext context) {
      reader =
          new ObjectMapper()
              .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readerFor(Payload.class);
      matcher = Pattern.compile(CAMPAIGN_PATTERN).matcher("");
    }

    @Override
    public Row map(Row event) throws IOException {
      Payload payload = reader.readValue((String) event.getField(7));
      String campaign = matcher.reset(payload.referrer).find() ? matcher.group(1) : null;
      double total = 0;
      for (Item item : payload.items) {
        total += item.price * item.count;
      }
      return Row.of(event.getField(0), event.getField(1), payload.country, campaign, total);
    }
  }

  static final class Payload {
    public String country;
    public String referrer;
    public Item[] items;
  }

  static final class Item {
    public double price;
    public int count;
  }
}
