package io.ferrow.bench;

import io.ferrow.RustFunction;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;

/** Maps from POJOs to POJOs, between Java operators. */
public final class MapJobs {
  static final TypeInformation<Event> EVENT = Types.POJO(Event.class);
  static final TypeInformation<Priced> PRICED = Types.POJO(Priced.class);

  private MapJobs() {}

  static Event[] events(boolean withJson) {
    return Stream.of(Events.generate(withJson)).map(Event::of).toArray(Event[]::new);
  }

  static DataStream<Priced> light(Side side, Feed feed) {
    return light(side, feed.repeating(EVENT, events(false)));
  }

  static DataStream<Priced> light(Side side, DataStream<Event> events) {
    return side == Side.JAVA
        ? events.map(MapJobs::price, PRICED)
        : side.function("light").returning(PRICED).applyTo(events);
  }

  static DataStream<Enriched> heavy(Side side, Feed feed) {
    DataStream<Event> events = feed.repeating(EVENT, events(true));
    return side == Side.JAVA
        ? events.map(new Heavy())
        : side.function("heavy")
            .withParameter("pattern", Notes.CAMPAIGN_PATTERN)
            .returning(Types.POJO(Enriched.class))
            .applyTo(events);
  }

  /** The light work, and two more steps that change the total. */
  static DataStream<Priced> threeSteps(Side side, Feed feed) {
    if (side == Side.JAVA) {
      return light(side, feed).map(MapJobs::charge, PRICED);
    }
    DataStream<Event> events = feed.repeating(EVENT, events(false));
    RustFunction discounted = side.function("discounted");
    RustFunction taxed = side.function("taxed").returning(PRICED);
    return side == Side.SEPARATE
        ? taxed.applyTo(discounted.returning(PRICED).applyTo(light(side, events)))
        : side.function("light").then(discounted).then(taxed).applyTo(events);
  }

  private static Priced price(Event event) {
    Priced priced = new Priced();
    priced.id = event.id;
    priced.user = event.user.toUpperCase(Locale.ROOT);
    priced.total = event.amount * event.qty;
    return priced;
  }

  private static Priced charge(Priced priced) {
    priced.total = (priced.total > 100 ? priced.total * 0.9 : priced.total) * 1.2;
    return priced;
  }

  private static final class Heavy extends RichMapFunction<Event, Enriched> {
    private static final long serialVersionUID = 1L;

    private transient Notes notes;

    @Override
    public void open(OpenContext context) {
      notes = new Notes();
    }

    @Override
    public Enriched map(Event event) throws IOException {
      Notes.Payload payload = notes.parse(event.note);
      Enriched enriched = new Enriched();
      enriched.id = event.id;
      enriched.user = event.user;
      enriched.country = payload.country;
      enriched.campaign = notes.campaignOf(payload);
      enriched.total = payload.total();
      return enriched;
    }
  }

  /** One of the {@link Events}. */
  public static final class Event {
    public long id;
    public String user;
    public long ts;
    public double amount;
    public int qty;
    public boolean flag;
    public String url;
    public String note;

    private static Event of(Row row) {
      Event event = new Event();
      event.id = row.getFieldAs(0);
      event.user = row.getFieldAs(1);
      event.ts = row.getFieldAs(2);
      event.amount = row.getFieldAs(3);
      event.qty = row.getFieldAs(4);
      event.flag = row.getFieldAs(5);
      event.url = row.getFieldAs(6);
      event.note = row.getFieldAs(7);
      return event;
    }
  }

  /** The result of the light work. */
  public static final class Priced {
    public long id;
    public String user;
    public double total;
  }

  /** The result of the heavy work. */
  public static final class Enriched {
    public long id;
    public String user;
    public String country;
    public String campaign;
    public double total;
  }
}
