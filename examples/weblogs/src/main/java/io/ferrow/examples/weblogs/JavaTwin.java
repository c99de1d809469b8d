package io.ferrow.examples.weblogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** What the Rust functions do, in plain Java, so that the two can be compared. */
final class JavaTwin extends ProcessFunction<Row, Row> {
  static final TypeInformation<Row> HIT =
      Types.ROW_NAMED(
          new String[] {
            "line",
            "client",
            "epoch_millis",
            "method",
            "path",
            "status",
            "bytes",
            "browser",
            "referrer"
          },
          Types.LONG,
          Types.STRING,
          Types.LONG,
          Types.STRING,
          Types.STRING,
          Types.INT,
          Types.LONG,
          Types.STRING,
          Types.STRING);

  private static final long serialVersionUID = 1L;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  // Possessive, because Java's matcher would otherwise recurse for each character.
  private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
  private static final Pattern FORMAT =
      Pattern.compile(
          String.format(
              "([^ ]+) [^ ]+ [^\\[]+ \\[([^\\]]+)\\] %1$s ([0-9]{3}) ([0-9]{1,18}|-)(?:$| %1$s"
                  + " %1$s(?: |$))",
              QUOTED),
          Pattern.UNIX_LINES);
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("d/MMM/uuuu:H:m:s [xxx][xx]")
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final String[][] BROWSERS = {
    {"bot", "crawler"},
    {"spider", "crawler"},
    {"curl/", "script"},
    {"wget/", "script"},
    {"python", "script"},
    {"edg/", "Edge"},
    {"firefox/", "Firefox"},
    {"chrome/", "Chrome"},
    {"safari/", "Safari"}
  };

  @Override
  public void processElement(Row rawLine, Context context, Collector<Row> out) {
    String text = decode(rawLine);
    if (text.isEmpty()) {
      return;
    }
    Row line = Row.of(rawLine.getField("number"), text);
    Row hit;
    try {
      hit = parse(line);
    } catch (IllegalArgumentException e) {
      context.output(WeblogsJob.REJECTED, Tuple2.of(line, e.getMessage()));
      return;
    }
    out.collect(hit);
  }

  static String decode(Row rawLine) {
    return new String(rawLine.<byte[]>getFieldAs("bytes"), UTF_8)
        .replace(BYTE_ORDER_MARK, "")
        .trim();
  }

  private static Row parse(Row line) {
    Matcher groups = FORMAT.matcher(line.getFieldAs(1));
    if (!groups.lookingAt()) {
      throw new IllegalArgumentException("not in the Common or Combined Log Format");
    }
    long epochMillis;
    try {
      epochMillis = OffsetDateTime.parse(groups.group(2), TIME).toInstant().toEpochMilli();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("the time is not like 31/Dec/2025:23:59:59 +0100", e);
    }
    String[] request = groups.group(3).split(" ", -1);
    if (request.length < 2) {
      throw new IllegalArgumentException("the request has no method and path");
    }
    return Row.of(
        line.getField(0),
        groups.group(1),
        epochMillis,
        request[0],
        request[1].split("\\?", -1)[0],
        Integer.valueOf(groups.group(4)),
        groups.group(5).equals("-") ? null : Long.valueOf(groups.group(5)),
        browser(groups.group(7)),
        otherSite(groups.group(6)));
  }

  private static String browser(String userAgent) {
    String lowerCase = userAgent == null ? "" : userAgent.toLowerCase(Locale.ROOT);
    for (String[] browser : BROWSERS) {
      if (lowerCase.contains(browser[0])) {
        return browser[1];
      }
    }
    return "unknown";
  }

  private static String otherSite(String referrer) {
    if (referrer == null || !referrer.contains("://")) {
      return null;
    }
    String host = referrer.split("://", 2)[1].split("[/:?#]", -1)[0].toLowerCase(Locale.ROOT);
    String site = host.replaceFirst("^www\\.", "");
    return site.equals(WeblogsJob.SITE) ? null : site;
  }
}
