package io.ferrow.bench.nexmark;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;

/** A query on single bids. It binds only the fields of {@code B}, and reuses reader and writer. */
abstract class BidFunction<B, R> extends RichFlatMapFunction<byte[], byte[]> {
  private static final long serialVersionUID = 1L;

  private final Class<B> bidClass;
  private final Class<R> resultClass;
  private transient ObjectReader reader;
  private transient ObjectWriter writer;

  BidFunction(Class<B> bidClass, Class<R> resultClass) {
    this.bidClass = bidClass;
    this.resultClass = resultClass;
  }

  /** Null if the bid has no result. */
  abstract R apply(B bid);

  @Override
  public void open(OpenContext context) {
    ObjectMapper json =
        new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    reader = json.readerFor(json.getTypeFactory().constructParametricType(Event.class, bidClass));
    writer = json.writerFor(resultClass);
  }

  @Override
  public final void flatMap(byte[] message, Collector<byte[]> out) throws IOException {
    B bid = reader.<Event<B>>readValue(message).bid;
    R result = bid == null ? null : apply(bid);
    if (result != null) {
      out.collect(writer.writeValueAsBytes(result));
    }
  }

  /** People and auctions are skipped, not bound. */
  static final class Event<B> {
    @JsonProperty("Bid")
    public B bid;
  }
}
