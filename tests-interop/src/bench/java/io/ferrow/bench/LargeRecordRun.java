package io.ferrow.bench;

import static org.apache.flink.util.Preconditions.checkState;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Sends one record of 50 MB through a map that changes only its id: {@code LargeRecordRun SIDE}
 * prints the peak resident size of the JVM and its sidecar, in MiB.
 */
final class LargeRecordRun {
  private static final int BYTES = 50_000_000;
  private static final TypeInformation<Document> DOCUMENT = Types.POJO(Document.class);

  /** The JVM's own part of the peak differs from one start to the next, so the median counts. */
  private static final int RUNS = 7;

  private LargeRecordRun() {}

  static void report() throws Exception {
    System.out.printf("%n%-20s %9s   %s%n", "a 50 MB record", "peak MiB", "spread");
    for (Side side : List.of(Side.JAVA, Side.RUST, Side.SIDECAR)) {
      long[] peaks = new long[RUNS];
      for (int run = 0; run < RUNS; run++) {
        peaks[run] =
            Long.parseLong(Jvm.output(Jvm.command(List.of(), LargeRecordRun.class, side.name())));
      }
      Arrays.sort(peaks);
      System.out.printf("%-20s %9d   %d to %d%n", side, peaks[RUNS / 2], peaks[0], peaks[RUNS - 1]);
    }
  }

  public static void main(String[] args) throws Exception {
    Side side = Side.valueOf(args[0]);
    DataStream<Document> documents =
        Embedded.environment()
            .fromSequence(0, 0)
            .map(id -> Document.of(id, "x".repeat(BYTES)), DOCUMENT);
    Embedded.run(
        side == Side.JAVA
            ? documents.map(it -> Document.of(it.id + 1, it.body), DOCUMENT)
            : side.function("renumbered").returning(DOCUMENT).applyTo(documents),
        result -> {
          checkState(((Document) result).body.length() == BYTES, "The text has changed");
          ProcessHandle self = ProcessHandle.current();
          Stream<ProcessHandle> all = Stream.concat(Stream.of(self), self.descendants());
          System.out.println(all.mapToLong(each -> ProcessStatus.kib(each, "VmHWM")).sum() / 1024);
        });
  }

  /** Flink sorts the fields by name, so one follows the large one. */
  public static final class Document {
    public long id;
    public String body;

    static Document of(long id, String body) {
      Document document = new Document();
      document.id = id;
      document.body = body;
      return document;
    }
  }
}
