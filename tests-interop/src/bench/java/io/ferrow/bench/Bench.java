package io.ferrow.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.function.RunnableWithException;

/** Runs the benchmarks: {@code Bench [PREFIX,...]}. Ratios that it does not measure are kept. */
final class Bench {
  private static final File RESULTS = new File("build/bench.json");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What is not a ratio of processor times, and so is only printed. */
  private static final Map<String, RunnableWithException> REPORTS = new LinkedHashMap<>();

  static {
    REPORTS.put("latency", LatencyRun::report);
    REPORTS.put("memory.level", MemoryRun::report);
    REPORTS.put("memory.large_record", LargeRecordRun::report);
    REPORTS.put("slow", SlowRun::report);
  }

  private Bench() {}

  public static void main(String[] args) throws Exception {
    List<String> prefixes = prefixes(args);
    Map<Case, Double> ratios = new LinkedHashMap<>();
    for (Case each : Cases.ALL) {
      if (prefixes.stream().anyMatch(it -> each.names().anyMatch(name -> name.startsWith(it)))) {
        if (ratios.isEmpty()) {
          System.out.printf("%-20s %9s %9s %7s   %s%n", "name", "base ns", "ns", "ratio", "spread");
        }
        ratios.put(each, measure(each));
        recordGroupIfWhole(each.group, ratios);
      }
    }
    for (Map.Entry<String, RunnableWithException> report : REPORTS.entrySet()) {
      if (prefixes.stream().anyMatch(report.getKey()::startsWith)) {
        report.getValue().run();
      }
    }
  }

  private static List<String> prefixes(String[] args) {
    List<String> names = new ArrayList<>();
    Cases.ALL.stream().flatMap(Case::names).distinct().forEach(names::add);
    names.addAll(REPORTS.keySet());
    List<String> prefixes =
        Stream.of(String.join(",", args).toLowerCase(Locale.ROOT).split("[,\\s]"))
            .filter(prefix -> !prefix.isEmpty())
            .collect(Collectors.toList());
    for (String prefix : prefixes) {
      if (names.stream().noneMatch(name -> name.startsWith(prefix))) {
        System.err.println("No benchmark starts with '" + prefix + "'. There are: " + names);
        System.exit(2);
      }
    }
    return prefixes.isEmpty() ? names : prefixes;
  }

  private static double measure(Case each) throws Exception {
    each.check();
    Duel duel = each.duel();
    System.out.printf(
        Locale.ROOT,
        "%-20s %9.1f %9.1f %7.2f   %.2f to %.2f%n",
        each.name,
        duel.baseNanos,
        duel.otherNanos,
        duel.ratio(),
        duel.thirds.getMin(),
        duel.thirds.getMax());
    record(each.name, duel.ratio());
    return duel.ratio();
  }

  /** A group's figure is the geometric mean of its cases. */
  private static void recordGroupIfWhole(String group, Map<Case, Double> ratios)
      throws IOException {
    List<Case> members =
        Cases.ALL.stream()
            .filter(each -> group != null && group.equals(each.group))
            .collect(Collectors.toList());
    if (group != null && ratios.keySet().containsAll(members)) {
      double logs = members.stream().mapToDouble(each -> Math.log(ratios.get(each))).sum();
      double mean = Math.exp(logs / members.size());
      System.out.printf(Locale.ROOT, "%-40s %7.2f%n", group, mean);
      record(group, mean);
    }
  }

  private static void record(String name, double ratio) throws IOException {
    ObjectNode all =
        RESULTS.exists() ? (ObjectNode) JSON.readTree(RESULTS) : JSON.createObjectNode();
    all.put(name, Math.round(ratio * 100) / 100.0);
    JSON.writerWithDefaultPrettyPrinter().writeValue(RESULTS, all);
  }
}
