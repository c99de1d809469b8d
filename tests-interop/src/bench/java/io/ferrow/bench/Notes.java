package io.ferrow.bench;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The heavy work in Java. It binds only the fields that it needs, and reuses what it can. */
final class Notes {
  static final String CAMPAIGN_PATTERN = "[?&]utm_campaign=([a-z]+_[0-9]+)";

  private final ObjectReader reader =
      new ObjectMapper()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .readerFor(Payload.class);
  private final Matcher matcher = Pattern.compile(CAMPAIGN_PATTERN).matcher("");

  Payload parse(String note) throws IOException {
    return reader.readValue(note);
  }

  String campaignOf(Payload payload) {
    return matcher.reset(payload.referrer).find() ? matcher.group(1) : null;
  }

  static final class Payload {
    public String country;
    public String referrer;
    public Item[] items;

    double total() {
      double total = 0;
      for (Item item : items) {
        total += item.price * item.count;
      }
      return total;
    }
  }

  static final class Item {
    public double price;
    public int count;
  }
}
