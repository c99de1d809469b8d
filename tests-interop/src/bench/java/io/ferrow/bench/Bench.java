package io.ferrow.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.table.data.RowData;

/**
 * Runs the benchmarks: {@code Bench RUST_CODEC_PROGRAM JSON_FILE [PREFIX,...]}.
 *
 * <p>Each round starts its two contenders as processes of their own, so that neither shares the
 * other's JIT profile. They take short turns, so that both meet the same noise.
 */
final class Bench {
  private static final int ROUNDS = 5;
  private static final int WARM_UP_TURNS = 16;
  private static final int TURNS = 10;
  private static final int LATENCY_ROUNDS = 3;

  /** What the JIT and the collector may add while a job warms up, in KiB. */
  private static final long HEAP_SLACK = 1024;

  private static final long RESIDENT_SLACK = 16 * 1024;

  private final Map<String, Double> ratios = new LinkedHashMap<>();
  private final List<String> prefixes;

  private Bench(String prefixes) {
    this.prefixes = List.of(prefixes.split(","));
  }

  public static void main(String[] args) throws Exception {
    Bench bench = new Bench(args.length > 2 ? args[2] : "");
    System.out.printf(
        "%-18s %9s %9s %7s   %s%n",
        "name", "base ns", "ns", "ratio", "spread of " + ROUNDS + " rounds");
    bench.compareCodecs(args[0], Path.of(args[1]).resolveSibling("bench-rows.bin"));
    bench.compareJobs(
        "java", "rust", "job.light", "job.light_reuse", "job.light_whole", "job.heavy");
    bench.compareJobs("java", "rust", "wire.light", "wire.keyed_cpu", "wire.light_reuse");
    bench.compareJobs("java", "rust", "wire.reordered", "wire.wide", "wire.nested");
    bench.compareJobs("separate", "fused", "pipeline.fused");
    bench.compareJobs("codec", "rust", "wire.java_codec_reuse");
    bench.compareJobs("memcpy", "rust", "wire.memcpy");
    bench.compareScale("scale.rows", "many");
    bench.compareScale("scale.size", "large");
    bench.compareJobs("rust", "sidecar", "sidecar.light", "sidecar.heavy");
    bench.compareJobs(
        "java", "rust", "state.heap", "state.rocksdb", "state.heap_hot", "state.rocksdb_hot");
    bench.compareJobs("java", "rust", "sql.heavy");
    bench.compareJobs("java", "sidecar", "sql.sidecar_heavy");
    bench.comparePyFlink();
    new ObjectMapper().writerWithDefaultPrettyPrinter().writeValue(new File(args[1]), bench.ratios);
    if (bench.wants("latency")) {
      printLatency();
    }
    if (bench.wants("memory")) {
      checkMemory();
    }
  }

  private boolean wants(String name) {
    return prefixes.stream().anyMatch(name::startsWith);
  }

  private void compareCodecs(String rust, Path rows) throws Exception {
    for (String work : List.of("decode", "encode", "decode_cjk", "encode_cjk")) {
      if (wants("codec." + work)) {
        Files.write(rows, new CodecRun(work).flinkBytes());
        String task = work.replace("_cjk", "");
        compare("codec." + work, java(CodecRun.class, work), List.of(rust, task, rows.toString()));
      }
    }
  }

  private void compareJobs(String base, String other, String... names) throws Exception {
    for (String name : names) {
      if (wants(name)) {
        checkOutputs(name, base, other);
        compare(name, java(JobRun.class, name, base), java(JobRun.class, name, other));
      }
    }
  }

  /** Compares wire rows with themselves at another scale, for each 100 bytes of input. */
  private void compareScale(String name, String work) throws Exception {
    if (wants(name)) {
      checkOutputs("wire." + work, "rust");
      compare(
          name,
          java(JobRun.class, "wire.light", "rust"),
          java(JobRun.class, "wire." + work, "rust"),
          100 / meanBytes("light"),
          100 / meanBytes(work));
    }
  }

  private static double meanBytes(String work) {
    byte[][] messages = WireJobs.messages(Workload.named(work));
    return Arrays.stream(messages).mapToInt(message -> message.length).average().orElseThrow();
  }

  private void comparePyFlink() throws Exception {
    for (String side : List.of("named", "pickle", "thread")) {
      String name = side.equals("named") ? "pyflink.light" : "pyflink." + side;
      if (wants(name)) {
        output(pyFlink("check", side));
        compare(name, pyFlink("time", side), pyFlink("time", "rust"));
      }
    }
  }

  /** Starts the script as {@code flink run -py} does. */
  private static List<String> pyFlink(String task, String side) throws ClassNotFoundException {
    Class<?> driver = Class.forName("org.apache.flink.client.python.PythonDriver");
    return java(driver, "-py", "tests-interop/bench/light.py", task, side);
  }

  /** Every side that does the work must give what plain Java gives. */
  private static void checkOutputs(String name, String... sides) throws Exception {
    List<Object> expected = outputs(name, "java");
    require(expected.size() >= Events.COUNT, "The outputs of " + name + " are missing");
    for (String side : sides) {
      require(
          side.equals("java") || side.equals("memcpy") || expected.equals(outputs(name, side)),
          "The outputs of " + name + " differ");
    }
  }

  private static List<Object> outputs(String name, String side) throws Exception {
    List<Object> rows = new ArrayList<>();
    Jobs.run(name, side, 1, row -> rows.add(comparable(row)));
    return rows;
  }

  private static Object comparable(Object output) {
    if (output instanceof RowData) {
      return SqlJobs.unpack((RowData) output);
    }
    return output instanceof byte[] ? ByteBuffer.wrap((byte[]) output) : output;
  }

  /** Each round runs every side in turn, and takes its own Java figures from the others. */
  private static void printLatency() throws Exception {
    List<String> sides = List.of("rust", "unbatched", "sidecar");
    long[][][] added = new long[sides.size()][2][LATENCY_ROUNDS];
    for (int round = 0; round < LATENCY_ROUNDS; round++) {
      String[] java = output(java(LatencyRun.class, "java")).split(" ");
      for (int side = 0; side < sides.size(); side++) {
        String[] own = output(java(LatencyRun.class, sides.get(side))).split(" ");
        for (int i = 0; i < own.length; i++) {
          added[side][i][round] = Long.parseLong(own[i]) - Long.parseLong(java[i]);
        }
      }
    }
    System.out.printf("%n%-18s %-24s %s%n", "added latency", "p50 us, by round", "p99 us");
    for (int side = 0; side < sides.size(); side++) {
      System.out.printf(
          "%-18s %-24s %s%n",
          sides.get(side), Arrays.toString(added[side][0]), Arrays.toString(added[side][1]));
    }
  }

  private void compare(String name, List<String> base, List<String> other) throws Exception {
    compare(name, base, other, 1, 1);
  }

  /** The scales turn each side's time for a row into the unit that is compared. */
  private void compare(
      String name, List<String> base, List<String> other, double baseScale, double otherScale)
      throws Exception {
    double[] baseNanos = new double[ROUNDS];
    double[] otherNanos = new double[ROUNDS];
    double[] rounds = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      try (Contender baseSide = new Contender(base);
          Contender otherSide = new Contender(other)) {
        for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
          double weight = turn < 0 ? 0 : 1.0 / TURNS;
          baseNanos[i] += weight * baseScale * baseSide.takeTurn();
          otherNanos[i] += weight * otherScale * otherSide.takeTurn();
        }
      }
      rounds[i] = baseNanos[i] / otherNanos[i];
    }
    List.of(baseNanos, otherNanos, rounds).forEach(Arrays::sort);
    int median = ROUNDS / 2;
    ratios.put(name, Math.round(rounds[median] * 100) / 100.0);
    System.out.printf(
        Locale.ROOT,
        "%-18s %9.1f %9.1f %7.2f   %.2f to %.2f%n",
        name,
        baseNanos[median],
        otherNanos[median],
        rounds[median],
        rounds[0],
        rounds[ROUNDS - 1]);
  }

  /** Both jobs must stay where the plain one was after its first five million rows. */
  private static void checkMemory() throws Exception {
    System.out.printf(
        "%n%-18s %12s   %-22s %s%n", "memory", "rows", "live heap, KiB", "resident, KiB");
    long[] baseline = null;
    for (String job : List.of("level", "explode")) {
      List<long[]> samples =
          output(java(MemoryRun.class, job))
              .lines()
              .map(line -> Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray())
              .collect(Collectors.toList());
      long[] first = samples.get(0);
      baseline = baseline == null ? first : baseline;
      long heap = samples.stream().mapToLong(sample -> sample[1]).max().orElseThrow();
      long resident = samples.stream().mapToLong(sample -> sample[2]).max().orElseThrow();
      System.out.printf(
          "%-18s %12d   %-22s %s%n",
          job,
          samples.get(samples.size() - 1)[0],
          first[1] + ", at most " + heap,
          first[2] + ", at most " + resident);
      require(
          heap <= baseline[1] + HEAP_SLACK && resident <= baseline[2] + RESIDENT_SLACK,
          "Memory grew in the " + job + " job");
    }
  }

  /** The heap is touched up front, so that resident size moves only with native memory. */
  private static List<String> java(Class<?> main, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:+AlwaysPreTouch",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    command.addAll(List.of(args));
    return command;
  }

  private static String output(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    require(process.waitFor() == 0, "A measurement failed: " + output);
    return output.trim();
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalStateException(problem);
    }
  }
}
