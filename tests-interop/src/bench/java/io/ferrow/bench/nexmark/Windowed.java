package io.ferrow.bench.nexmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.SerializableTimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** The Java twins of the queries with windows. Each aggregates as records come. */
@SuppressWarnings("serial")
final class Windowed {
  static final Duration TEN_SECONDS = Duration.ofSeconds(10);
  static final Duration SLIDE = Duration.ofSeconds(2);
  static final Duration OUT_OF_ORDERNESS = Duration.ofSeconds(4);

  private static final TypeInformation<Count> COUNT = Types.POJO(Count.class);

  private Windowed() {}

  private static <B> DataStream<B> timed(
      DataStream<byte[]> messages, Class<B> bid, SerializableTimestampAssigner<B> time) {
    return Json.bids(messages, bid)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<B>forBoundedOutOfOrderness(OUT_OF_ORDERNESS)
                .withTimestampAssigner(time));
  }

  static DataStream<byte[]> hotItems(DataStream<byte[]> messages) {
    DataStream<Counted> counts =
        timed(messages, OnAuction.class, (bid, none) -> bid.dateTime)
            .keyBy(bid -> bid.auction, Types.LONG)
            .window(SlidingEventTimeWindows.of(TEN_SECONDS, SLIDE))
            .aggregate(new Counting<>(), Windowed::counted, COUNT, Types.POJO(Counted.class));
    return Json.messages(best(counts, SLIDE));
  }

  private static void counted(
      Long auction, TimeWindow window, Iterable<Count> count, Collector<Counted> out) {
    Counted counted = new Counted();
    counted.auction = auction;
    counted.num = count.iterator().next().bids;
    out.collect(counted);
  }

  static DataStream<byte[]> highestBids(DataStream<byte[]> messages) {
    return Json.messages(
        best(timed(messages, Offer.class, (bid, none) -> bid.dateTime), TEN_SECONDS));
  }

  /** The same, but a bid is shuffled only if it is the highest so far in the window at hand. */
  static DataStream<byte[]> highestBidsThinned(DataStream<byte[]> messages) {
    DataStream<Offer> bids = timed(messages, Offer.class, (bid, none) -> bid.dateTime);
    return Json.messages(best(bids.filter(new HighestSoFar()), TEN_SECONDS));
  }

  private static final class HighestSoFar implements FilterFunction<Offer> {
    private static final long SIZE = TEN_SECONDS.toMillis();

    private long window;
    private long price;

    @Override
    public boolean filter(Offer bid) {
      if (bid.dateTime / SIZE == window && bid.price < price) {
        return false;
      }
      window = bid.dateTime / SIZE;
      price = bid.price;
      return true;
    }
  }

  private static <T extends Scored<T>> DataStream<T> best(DataStream<T> all, Duration size) {
    TypeInformation<List<T>> list = Types.LIST(all.getType());
    return all.windowAll(TumblingEventTimeWindows.of(size))
        .aggregate(new Best<T>(), list, list)
        .flatMap((List<T> best, Collector<T> out) -> best.forEach(out::collect), all.getType());
  }

  static DataStream<byte[]> sessions(DataStream<byte[]> messages) {
    return activity(
        timed(messages, TimedBidder.class, (bid, none) -> bid.dateTime),
        EventTimeSessionWindows.withGap(TEN_SECONDS));
  }

  static DataStream<byte[]> byTheClock(DataStream<byte[]> messages) {
    return activity(
        Json.bids(messages, Bidder.class), TumblingProcessingTimeWindows.of(TEN_SECONDS));
  }

  private static <B extends Bidder> DataStream<byte[]> activity(
      DataStream<B> bids, WindowAssigner<Object, TimeWindow> windows) {
    return Json.messages(
        bids.keyBy(bid -> bid.bidder, Types.LONG)
            .window(windows)
            .aggregate(new Counting<B>(), Windowed::active, COUNT, Types.POJO(Activity.class)));
  }

  private static void active(
      Long bidder, TimeWindow window, Iterable<Count> count, Collector<Activity> out) {
    Activity activity = new Activity();
    activity.bidder = bidder;
    activity.bidCount = count.iterator().next().bids;
    activity.starttime = window.getStart();
    activity.endtime = window.getEnd();
    out.collect(activity);
  }

  private static final class Counting<B> implements AggregateFunction<B, Count, Count> {
    @Override
    public Count createAccumulator() {
      return new Count();
    }

    @Override
    public Count add(B bid, Count count) {
      count.bids++;
      return count;
    }

    @Override
    public Count getResult(Count count) {
      return count;
    }

    @Override
    public Count merge(Count one, Count other) {
      one.bids += other.bids;
      return one;
    }
  }

  /** A record that competes. Objects are reused, so one that is kept is copied. */
  interface Scored<T> {
    long score();

    T copy();
  }

  /** Keeps all that have the highest score. */
  private static final class Best<T extends Scored<T>>
      implements AggregateFunction<T, List<T>, List<T>> {
    @Override
    public List<T> createAccumulator() {
      return new ArrayList<>();
    }

    @Override
    public List<T> add(T next, List<T> best) {
      if (!best.isEmpty() && next.score() > best.get(0).score()) {
        best.clear();
      }
      if (best.isEmpty() || next.score() == best.get(0).score()) {
        best.add(next.copy());
      }
      return best;
    }

    @Override
    public List<T> getResult(List<T> best) {
      return best;
    }

    @Override
    public List<T> merge(List<T> one, List<T> other) {
      other.forEach(next -> add(next, one));
      return one;
    }
  }

  /** A bid, for q5. */
  public static final class OnAuction {
    public long auction;
    public long dateTime;
  }

  /** A bid, for q12. */
  public static class Bidder {
    public long bidder;
  }

  /** A bid, for q11. */
  public static final class TimedBidder extends Bidder {
    public long dateTime;
  }

  /** A bid, for q7. */
  public static final class Offer implements Scored<Offer> {
    public long auction;
    public long bidder;
    public long price;
    public long dateTime;
    public String extra;

    @Override
    public long score() {
      return price;
    }

    @Override
    public Offer copy() {
      Offer copy = new Offer();
      copy.auction = auction;
      copy.bidder = bidder;
      copy.price = price;
      copy.dateTime = dateTime;
      copy.extra = extra;
      return copy;
    }
  }

  /** An accumulator. */
  public static final class Count {
    public long bids;
  }

  /** An auction's bids in one window. */
  public static final class Counted implements Scored<Counted> {
    public long auction;
    public long num;

    @Override
    public long score() {
      return num;
    }

    @Override
    public Counted copy() {
      Counted copy = new Counted();
      copy.auction = auction;
      copy.num = num;
      return copy;
    }
  }

  /** A bidder's bids in one window. */
  public static final class Activity {
    public long bidder;
    public long bidCount;
    public long starttime;
    public long endtime;
  }
}
