package io.ferrow.bench.nexmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

import io.ferrow.bench.Feed;
import io.ferrow.bench.Jvm;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Nexmark's events, as JSON messages. */
final class Messages {
  /** What one pass adds at 10,000 events a second, of which 3 in 50 are auctions and 1 a person. */
  private static final int MILLIS_A_PASS = Feed.PASS / 10 + 1;

  private static final int AUCTIONS_A_PASS = Feed.PASS * 3 / 50 + 1;
  private static final int PEOPLE_A_PASS = Feed.PASS / 50 + 1;

  /** After this many passes the ids come again, so that state stays within a heap of 1 GiB. */
  private static final int PASSES_OF_NEW_IDS = 64;

  private Messages() {}

  /** The same events over and over, which span a day. */
  static DataStream<byte[]> repeating(Feed feed) throws Exception {
    return feed.repeating(BYTE_PRIMITIVE_ARRAY_TYPE_INFO, pass("day").toArray(byte[][]::new));
  }

  /** In each pass the bids have later times, and new auctions and bidders. */
  static DataStream<byte[]> advancing(Feed feed) throws Exception {
    Template[] pass = pass("steady").map(Template::new).toArray(Template[]::new);
    return feed.of(
        BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
        number -> pass[(int) number & Feed.PASS - 1].in((int) (number / Feed.PASS)));
  }

  private static Stream<byte[]> pass(String pace) throws Exception {
    return Jvm.output(List.of("target/release/nexmark-events", String.valueOf(Feed.PASS), pace))
        .lines()
        .map(line -> line.getBytes(UTF_8));
  }

  /** A message whose numbers are overwritten in place. The step after the source keeps none. */
  private static final class Template {
    private static final Pattern BID =
        Pattern.compile(
            "\"Bid\".*\"auction\":(\\d{6}),\"bidder\":(\\d{6}),.*\"date_time\":\\d{5}(\\d{8})");

    private final byte[] message;
    private final int[] ends = new int[3];
    private final int[] values = new int[3];

    Template(byte[] message) {
      this.message = message;
      Matcher bid = BID.matcher(new String(message, ISO_8859_1));
      boolean isBid = bid.find();
      for (int i = 0; isBid && i < ends.length; i++) {
        ends[i] = bid.end(i + 1);
        values[i] = Integer.parseInt(bid.group(i + 1));
      }
    }

    byte[] in(int pass) {
      if (ends[0] > 0) {
        write(0, 6, pass % PASSES_OF_NEW_IDS * AUCTIONS_A_PASS);
        write(1, 6, pass % PASSES_OF_NEW_IDS * PEOPLE_A_PASS);
        write(2, 8, pass * MILLIS_A_PASS);
      }
      return message;
    }

    private void write(int field, int digits, int added) {
      int value = values[field] + added;
      for (int at = ends[field] - 1; at >= ends[field] - digits; at--, value /= 10) {
        message[at] = (byte) ('0' + value % 10);
      }
    }
  }
}
