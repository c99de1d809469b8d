package io.ferrow.examples.weblogs;

import java.io.PrintStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.types.Row;

/** Sums up a job's results for a person to read. */
final class Report {
  private static final int SHOWN = 8;
  private static final String COLUMNS = "%5s  %-20s  %-15s  %-26s  %6s  %6s  %-8s  %s";

  private final List<String> firstHits = new ArrayList<>();
  private final List<String> firstRejects = new ArrayList<>();
  private final Map<String, Map<String, Long>> countsByField = new TreeMap<>();
  private long hits;
  private long rejects;

  void addHit(Row hit) {
    if (hits++ < SHOWN) {
      firstHits.add(
          String.format(
              COLUMNS,
              hit.getField("line"),
              Instant.ofEpochMilli(hit.getFieldAs("epoch_millis")),
              hit.getField("client"),
              hit.getField("method") + " " + hit.getField("path"),
              hit.getField("status"),
              Objects.toString(hit.getField("bytes"), "-"),
              hit.getField("browser"),
              Objects.toString(hit.getField("referrer"), "-")));
    }
    for (String field : List.of("browser", "path", "referrer", "status")) {
      if (hit.getField(field) != null) {
        countsByField
            .computeIfAbsent(field, name -> new TreeMap<>())
            .merge(hit.getField(field).toString(), 1L, Long::sum);
      }
    }
  }

  void addReject(Row line, String error) {
    if (rejects++ < SHOWN) {
      firstRejects.add(String.format("%5s  %s", line.getField("number"), error));
    }
  }

  boolean isAllRejected() {
    return hits == 0 && rejects > 0;
  }

  void print(PrintStream out) {
    List<String> lines = new ArrayList<>();
    lines.add("Rust parsed " + hits + " lines and rejected " + rejects + ".");
    if (hits > 0) {
      lines.add("");
      lines.add(
          String.format(
              COLUMNS,
              "line",
              "time",
              "client",
              "request",
              "status",
              "bytes",
              "browser",
              "came from"));
      lines.addAll(firstHits);
      lines.add("");
      countsByField.forEach(
          (field, counts) -> lines.add(String.format("Top %-9s %s", field, top(counts))));
    }
    if (rejects > 0) {
      lines.addAll(List.of("", "Rejected lines went to a side output, each with its error:"));
      lines.addAll(firstRejects);
    }
    lines.forEach(line -> out.println(printable(line)));
  }

  /** A log holds whatever strangers sent, which must not steer the terminal. */
  static String printable(Object text) {
    return text.toString().replaceAll("[\\p{Cc}\\p{Cf}]", "\uFFFD");
  }

  private static String top(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(5)
        .map(entry -> entry.getKey() + " (" + entry.getValue() + ")")
        .collect(Collectors.joining(", "));
  }
}
