package io.ferrow.bench;

import static org.apache.flink.util.Preconditions.checkState;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.types.Row;

/**
 * Samples memory ten times while a job runs: {@code MemoryRun level|explode} prints a line of rows,
 * live heap and resident size, both in KiB, for each.
 */
final class MemoryRun implements Consumer<Object> {
  private static final long LEVEL_ROWS = 50_000_000;
  private static final long EXPLODED_ROWS = 10_000_000;

  /** What the JIT and the collector may add while a job warms up, in KiB. */
  private static final long HEAP_SLACK = 1024;

  private static final long RESIDENT_SLACK = 16 * 1024;

  private final long step;
  private long rows;

  private MemoryRun(long allRows) {
    step = allRows / 10;
  }

  /** Both jobs must stay where the plain one was after its first five million rows. */
  static void report() throws Exception {
    String columns = "%-20s %9s   %-22s %s%n";
    System.out.printf("%n" + columns, "memory", "rows", "live heap, KiB", "resident, KiB");
    long[] baseline = null;
    for (String job : List.of("level", "explode")) {
      List<long[]> samples =
          Jvm.output(Jvm.command(MemoryRun.class, job))
              .lines()
              .map(line -> Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray())
              .collect(Collectors.toList());
      long[] first = samples.get(0);
      baseline = baseline == null ? first : baseline;
      long heap = samples.stream().mapToLong(sample -> sample[1]).max().orElseThrow();
      long resident = samples.stream().mapToLong(sample -> sample[2]).max().orElseThrow();
      System.out.printf(
          columns,
          job,
          samples.get(samples.size() - 1)[0],
          first[1] + ", at most " + heap,
          first[2] + ", at most " + resident);
      checkState(
          heap <= baseline[1] + HEAP_SLACK && resident <= baseline[2] + RESIDENT_SLACK,
          "Memory grew in the %s job",
          job);
    }
  }

  public static void main(String[] args) throws Exception {
    Row[] events = Events.generate(false);
    boolean isLevel = args[0].equals("level");
    // The function makes as many rows as the id says.
    for (Row event : events) {
      event.setField(0, isLevel ? 1L : event == events[0] ? EXPLODED_ROWS : 0L);
    }
    Feed feed = Feed.ofPasses(isLevel ? LEVEL_ROWS / Feed.PASS + 1 : 1);
    Embedded.run(
        Side.RUST.function("explode").applyTo(feed.repeating(Events.TYPE, events)),
        new MemoryRun(isLevel ? LEVEL_ROWS : EXPLODED_ROWS));
  }

  @Override
  public void accept(Object row) {
    if (++rows % step == 0) {
      System.gc();
      long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024;
      long resident = ProcessStatus.kib(ProcessHandle.current(), "VmRSS");
      System.out.println(rows + " " + heap + " " + resident);
    }
  }
}
