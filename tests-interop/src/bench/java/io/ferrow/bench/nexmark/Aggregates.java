package io.ferrow.bench.nexmark;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;

/**
 * The Java twins of the queries that give a new result for each bid. They change state in place.
 */
@SuppressWarnings("serial")
final class Aggregates {
  private static final long MILLIS_A_MINUTE = 60_000;
  private static final long MINUTES_A_DAY = 1440;

  private Aggregates() {}

  static DataStream<byte[]> byDay(DataStream<byte[]> messages) {
    return Json.messages(
        Json.bids(messages, Daily.class)
            .keyBy(Daily::day, Types.LONG)
            .map(new Distinct<>(), Types.POJO(Report.class)));
  }

  static DataStream<byte[]> byChannel(DataStream<byte[]> messages) {
    return Json.messages(
        Json.bids(messages, OnChannel.class)
            .keyBy(bid -> Tuple2.of(bid.channel, bid.day()), Types.TUPLE(Types.STRING, Types.LONG))
            .map(new Distinct<>(), Types.POJO(Report.class)));
  }

  static DataStream<byte[]> byAuction(DataStream<byte[]> messages) {
    return Json.messages(
        Json.bids(messages, Priced.class)
            .keyBy(bid -> Tuple2.of(bid.auction, bid.day()), Types.TUPLE(Types.LONG, Types.LONG))
            .map(new Pricing(), Types.POJO(AuctionReport.class)));
  }

  static DataStream<byte[]> lastBids(DataStream<byte[]> messages) {
    return Json.messages(
        Json.bids(messages, WholeBid.class)
            .keyBy(bid -> Tuple2.of(bid.bidder, bid.auction), Types.TUPLE(Types.LONG, Types.LONG))
            .flatMap(new Latest(), Types.POJO(WholeBid.class)));
  }

  private static final class Distinct<B extends Daily> extends RichMapFunction<B, Report> {
    private transient ValueState<Statistics> state;
    private transient MapState<Long, Byte> bidders;
    private transient MapState<Long, Byte> auctions;

    @Override
    public void open(OpenContext context) {
      state =
          getRuntimeContext().getState(new ValueStateDescriptor<>("statistics", Statistics.class));
      bidders =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("bidders", Types.LONG, Types.BYTE));
      auctions =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("auctions", Types.LONG, Types.BYTE));
    }

    @Override
    public Report map(B bid) throws Exception {
      Report report = new Report();
      report.day = bid.day();
      report.all = Objects.requireNonNullElseGet(state.value(), Statistics::new);
      report.all.bids.count(bid.rank(), true);
      report.all.bidders.countOnce(bidders, bid.bidder, bid.rank());
      report.all.auctions.countOnce(auctions, bid.auction, bid.rank());
      if (bid instanceof OnChannel) {
        report.all.lastMinute =
            Math.max(report.all.lastMinute, bid.dateTime / MILLIS_A_MINUTE % MINUTES_A_DAY);
        report.channel = ((OnChannel) bid).channel;
        report.lastMinute = report.all.lastMinute;
      }
      state.update(report.all);
      return report;
    }
  }

  private static final class Pricing extends RichMapFunction<Priced, AuctionReport> {
    private transient ValueState<Prices> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("prices", Prices.class));
    }

    @Override
    public AuctionReport map(Priced bid) throws IOException {
      Prices all = Objects.requireNonNullElseGet(state.value(), Prices::new);
      all.minPrice = all.bids.total == 0 ? bid.price : Math.min(all.minPrice, bid.price);
      all.maxPrice = Math.max(all.maxPrice, bid.price);
      all.sumPrice += bid.price;
      all.bids.count(bid.rank(), true);
      state.update(all);
      AuctionReport report = new AuctionReport();
      report.auction = bid.auction;
      report.day = bid.day();
      report.all = all;
      report.avgPrice = all.sumPrice / all.bids.total;
      return report;
    }
  }

  /** A later bid replaces its key's result, so only the time is kept. */
  private static final class Latest extends RichFlatMapFunction<WholeBid, WholeBid> {
    private transient ValueState<Long> time;

    @Override
    public void open(OpenContext context) {
      time = getRuntimeContext().getState(new ValueStateDescriptor<>("time", Types.LONG));
    }

    @Override
    public void flatMap(WholeBid bid, Collector<WholeBid> out) throws IOException {
      Long latest = time.value();
      if (latest == null || bid.dateTime > latest) {
        time.update(bid.dateTime);
        out.collect(bid);
      }
    }
  }

  /** A bid, for q17. */
  public static class Priced {
    public long auction;
    public long price;
    public long dateTime;

    long day() {
      return dateTime / MILLIS_A_MINUTE / MINUTES_A_DAY;
    }

    /** A bit for the price's rank. */
    int rank() {
      return price < 10_000 ? 1 : price < 1_000_000 ? 2 : 4;
    }
  }

  /** A bid, for q15. */
  public static class Daily extends Priced {
    public long bidder;
  }

  /** A bid, for q16. */
  public static class OnChannel extends Daily {
    public String channel;
  }

  /** A bid, for q18. */
  @JsonPropertyOrder({"auction", "bidder", "price", "channel", "url", "dateTime", "extra"})
  public static final class WholeBid extends OnChannel {
    public String url;
    public String extra;
  }

  /** A count in all, and for each rank of price. */
  public static final class Ranks {
    public long total;
    public long rank1;
    public long rank2;
    public long rank3;

    void count(int rank, boolean isFirst) {
      total += isFirst ? 1 : 0;
      rank1 += rank & 1;
      rank2 += rank >> 1 & 1;
      rank3 += rank >> 2;
    }

    void countOnce(MapState<Long, Byte> seen, long id, int rank) throws Exception {
      byte ranks = Objects.requireNonNullElse(seen.get(id), (byte) 0);
      if ((ranks & rank) == 0) {
        seen.put(id, (byte) (ranks | rank));
        count(rank, ranks == 0);
      }
    }
  }

  /** The state of q15 and q16. */
  public static final class Statistics {
    public Ranks bids = new Ranks();
    public Ranks bidders = new Ranks();
    public Ranks auctions = new Ranks();
    @JsonIgnore public long lastMinute;
  }

  /** Their result. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public static final class Report {
    public String channel;
    public Long lastMinute;
    public long day;
    public Statistics all;
  }

  /** The state of q17. */
  public static final class Prices {
    public Ranks bids = new Ranks();
    public long minPrice;
    public long maxPrice;
    public long sumPrice;
  }

  /** Its result. */
  public static final class AuctionReport {
    public long auction;
    public long day;
    public Prices all;
    public long avgPrice;
  }
}
