package io.ferrow.examples.weblogs;

import io.ferrow.SchemaMismatchException;
import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;

/** Runs the example: {@code Main demo|compare [LOG_FILE]}. */
public final class Main {
  private static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  private Main() {}

  public static void main(String[] args) throws Exception {
    String path = args.length > 1 ? args[1] : "examples/weblogs/access.log";
    // A shell does not always expand ~ in a make variable.
    File file =
        new File(
            path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path);
    if (!file.isFile() || !file.canRead()) {
      System.err.println(
          "Cannot read the file "
              + Report.printable(file)
              + ". Give INPUT the path of an access log.");
      System.exit(2);
    }
    boolean isFine = args[0].equals("demo") ? demo(file) : compare(file);
    System.exit(isFine ? 0 : 1);
  }

  private static boolean demo(File file) throws Exception {
    OUT.printf(
        "%nRunning %s through two fused Rust functions on an embedded Flink.%n",
        Report.printable(file));
    Report report = new Report();
    run(WeblogsJob.parse(LogFile.lines(file)), report::addHit, report::addReject);
    report.print(OUT);
    if (report.isAllRejected()) {
      System.err.println(
          "\n"
              + "No line could be parsed. The file must be UTF-8 text in the Common or Combined Log"
              + " Format.");
      return false;
    }

    OUT.printf(
        "%nNow the parser on a stream of another type. The job is refused as it is"
            + " built:%n%n");
    try {
      WeblogsJob.parseMisdeclared(LogFile.lines(file));
      OUT.println("It was not refused, which is a fault in Ferrow.");
      return false;
    } catch (SchemaMismatchException e) {
      OUT.println(e.getMessage());
      return true;
    }
  }

  private static boolean compare(File file) throws Exception {
    Map<Long, Object> rust = resultsByLine(WeblogsJob.parse(LogFile.lines(file)));
    Map<Long, Object> java =
        resultsByLine(LogFile.lines(file).process(new JavaTwin(), JavaTwin.HIT));
    if (rust.equals(java)) {
      OUT.println("weblogs: Rust and its Java twin agree on all " + rust.size() + " lines.");
      return true;
    }
    OUT.println(
        "weblogs: Rust has " + rust.size() + " results and Java " + java.size() + ". They differ:");
    java.keySet().stream()
        .filter(line -> !java.get(line).equals(rust.get(line)))
        .limit(10)
        .forEach(
            line ->
                OUT.println(
                    Report.printable(
                        "line " + line + ": Rust " + rust.get(line) + ", Java " + java.get(line))));
    return false;
  }

  private static Map<Long, Object> resultsByLine(SingleOutputStreamOperator<Row> hits)
      throws Exception {
    Map<Long, Object> results = new TreeMap<>();
    run(
        hits,
        hit -> results.merge(hit.getFieldAs("line"), hit, Tuple2::of),
        (line, error) ->
            results.merge(line.getFieldAs("number"), Tuple2.of(line, reason(error)), Tuple2::of));
    return results;
  }

  /** The function's own words, without Ferrow's note of where they came from. */
  private static String reason(String error) {
    return error.replaceFirst("^Rust function .*? returned an error: ", "");
  }

  /** Runs the job, and brings both of its outputs to this thread. */
  private static void run(
      SingleOutputStreamOperator<Row> hits, Consumer<Row> onHit, BiConsumer<Row, String> onReject)
      throws Exception {
    TypeInformation<Either<Row, Tuple2<Row, String>>> type =
        Types.EITHER(hits.getType(), WeblogsJob.REJECTED.getTypeInfo());
    DataStream<Either<Row, Tuple2<Row, String>>> rejects =
        hits.getSideOutput(WeblogsJob.REJECTED).map(Either::Right, type);
    hits.map(Either::Left, type)
        .union(rejects)
        .executeAndCollect()
        .forEachRemaining(
            result -> {
              if (result.isLeft()) {
                onHit.accept(result.left());
              } else {
                onReject.accept(result.right().f0, result.right().f1);
              }
            });
  }
}
