package io.ferrow.examples.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Runs one query with Rust functions and with Java ones, and compares the changelogs. */
public final class Main {
  private static final int REVIEWS = 2000;

  /** A customer's later review takes the place of the earlier one, which is retracted. */
  private static final String QUERY =
      String.join(
          "\n",
          "SELECT host_of(link) AS shop, tag, weighted_mean(stars, IFNULL(4 - place, 1)) AS stars",
          "FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY customer ORDER BY id DESC) AS age",
          "      FROM reviews)",
          "  LEFT JOIN LATERAL TABLE(hashtags(text)) ON TRUE",
          "WHERE age = 1",
          "GROUP BY host_of(link), tag");

  private Main() {}

  public static void main(String[] args) throws Exception {
    List<Row> rust =
        run(tables -> tables.executeSql("LOAD MODULE ferrow WITH ('library' = 'reviews')"));
    long retractions = rust.stream().filter(row -> row.getKind() == RowKind.UPDATE_BEFORE).count();
    if (retractions == 0 || !rust.equals(run(JavaTwins::register))) {
      throw new IllegalStateException("sql: Rust and its Java twins differ.");
    }
    System.out.printf(
        "sql: Rust and its Java twins agree on all %d changes, of which %d are retractions.%n",
        rust.size(), retractions);
  }

  private static List<Row> run(Consumer<TableEnvironment> addFunctions) {
    Configuration onLoopback =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.createLocalEnvironment(1, onLoopback);
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    String[] columns = {"id", "customer", "link", "text", "stars"};
    tables.createTemporaryView(
        "reviews",
        env.fromSequence(1, REVIEWS)
            .map(
                Main::review,
                Types.ROW_NAMED(
                    columns, Types.LONG, Types.INT, Types.STRING, Types.STRING, Types.INT)));
    addFunctions.accept(tables);
    List<Row> changes = new ArrayList<>();
    tables.executeSql(QUERY).collect().forEachRemaining(changes::add);
    return changes;
  }

  private static Row review(long id) {
    Random random = new Random(id * 1_000_003);
    String[] links = {"https://Shop.example/tea?a=1", "http://茶.example", "none", null};
    String[] texts = {"good #tea", "#绿茶 #tea but #late", "no tags", null};
    return Row.of(
        id,
        random.nextInt(300),
        links[random.nextInt(links.length)],
        texts[random.nextInt(texts.length)],
        random.nextInt(6) == 0 ? null : 1 + random.nextInt(5));
  }
}
