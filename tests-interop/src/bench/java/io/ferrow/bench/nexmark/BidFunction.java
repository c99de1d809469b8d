package io.ferrow.bench.nexmark;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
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
    reader = Json.readerOf(bidClass);
    writer = Json.writerOf(resultClass);
  }

  @Override
  public final void flatMap(byte[] message, Collector<byte[]> out) throws IOException {
    B bid = reader.<Json.Event<B>>readValue(message).bid;
    R result = bid == null ? null : apply(bid);
    if (result != null) {
      out.collect(writer.writeValueAsBytes(result));
    }
  }
}
