package io.ferrow.bench;

import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;

/** The seeded rows of every benchmark but Nexmark and state. */
final class Events {
  static final int FIELDS = 8;

  static final TypeInformation<Row> TYPE =
      Types.ROW_NAMED(
          new String[] {"id", "user", "ts", "amount", "qty", "flag", "url", "note"},
          Types.LONG,
          Types.STRING,
          Types.LONG,
          Types.DOUBLE,
          Types.INT,
          Types.BOOLEAN,
          Types.STRING,
          Types.STRING);

  private Events() {}

  /** About 115 bytes a row; or, {@code withJson}, with about 400 bytes of JSON in each note. */
  static Row[] generate(boolean withJson) {
    Random random = new Random(1);
    Row[] rows = new Row[Feed.PASS];
    for (int i = 0; i < rows.length; i++) {
      String note = random.nextBoolean() ? word(random, 20) : null;
      rows[i] =
          Row.of(
              (long) i,
              word(random, 12),
              1_700_000_000_000L + random.nextInt(1 << 30),
              random.nextInt(100_000) / 100.0,
              1 + random.nextInt(20),
              random.nextBoolean(),
              "https://shop.example/" + word(random, 39),
              withJson ? json(random) : note);
    }
    return rows;
  }

  /** The plain rows, with each text changed. */
  private static Row[] withText(UnaryOperator<String> change) {
    Row[] rows = generate(false);
    for (Row row : rows) {
      for (int i = 0; i < row.getArity(); i++) {
        if (row.getField(i) instanceof String) {
          row.setField(i, change.apply(row.getFieldAs(i)));
        }
      }
    }
    return rows;
  }

  /** Ideographs, where one character in eight is punctuation of one, two or three bytes. */
  static Row[] inCjk() {
    Random random = new Random(2);
    String marks = "、。「」，？ ";
    return withText(
        text -> {
          char[] units = new char[text.length()];
          for (int i = 0; i < units.length; i++) {
            units[i] =
                random.nextInt(8) == 0
                    ? marks.charAt(random.nextInt(marks.length()))
                    : (char) (0x4e00 + random.nextInt(0x5200));
          }
          return new String(units);
        });
  }

  /** Letters, within a quarter of {@code meanLength}. */
  private static String word(Random random, int meanLength) {
    int length = meanLength - meanLength / 4 + random.nextInt(2 * (meanLength / 4) + 1);
    StringBuilder word = new StringBuilder();
    random.ints(length, 'a', 'z' + 1).forEach(word::appendCodePoint);
    return word.toString();
  }

  private static String json(Random random) {
    return String.format(
        Locale.ROOT,
        "{\"session\":\"%s\",\"country\":\"%s\",\"device\":{\"os\":\"%s\",\"width\":%d,\"touch\":%b},"
            + "\"referrer\":\"https://search.example/%s?q=%s&%s=%s_%d&lang=en\","
            + "\"items\":[%s,%s,%s],\"tags\":[\"%s\",\"%s\"]}",
        word(random, 24),
        word(random, 2),
        word(random, 8),
        320 + random.nextInt(2000),
        random.nextBoolean(),
        word(random, 12),
        word(random, 16),
        random.nextInt(10) > 0 ? "utm_campaign" : "source",
        word(random, 8),
        random.nextInt(100),
        item(random),
        item(random),
        item(random),
        word(random, 8),
        word(random, 8));
  }

  private static String item(Random random) {
    return String.format(
        Locale.ROOT,
        "{\"sku\":\"%s\",\"price\":%.2f,\"count\":%d}",
        word(random, 12),
        random.nextInt(20_000) / 100.0,
        1 + random.nextInt(5));
  }
}
