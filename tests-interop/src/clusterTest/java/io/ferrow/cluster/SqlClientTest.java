package io.ferrow.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Flink's own SQL client, in a distribution that has nothing of Ferrow's. */
class SqlClientTest {
  @Test
  void sqlAloneAddsTheJarsAndLoadsTheModule() throws Exception {
    Path folder = Installation.ROOT.resolve("build/cluster/SqlClientTest");
    Installation flink = new Installation(folder, 0, 0);
    Files.delete(folder.resolve("lib/ferrow.jar"));
    Files.copy(
        Path.of(System.getProperty("ferrow.sql.gateway")), folder.resolve("lib/gateway.jar"));
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            SET 'execution.target' = 'local';
            SET 'execution.runtime-mode' = 'batch';
            SET 'sql-client.execution.result-mode' = 'tableau';
            ADD JAR '%s';
            ADD JAR '%s';
            LOAD MODULE ferrow WITH ('library' = 'fixtures', 'parameter.greet.greeting' = 'hello');
            SELECT greet(ARRAY[IFNULL(favourite(repeated(word, 2)), '')]) AS greeting
            FROM (VALUES ('a b b'), ('c')) AS t(text), LATERAL TABLE(tokens(text));
            """
                .formatted(
                    Installation.ROOT.resolve("java/build/libs/ferrow.jar"),
                    Installation.ROOT.resolve("build/functions/fixtures.jar")));
    try {
      String history = folder.resolve("history").toString();
      Process client =
          flink.start("client", "sql-client.sh", "-f", script.toString(), "-hist", history);
      assertThat(client.waitFor(3, TimeUnit.MINUTES)).isTrue();
      assertThat(Files.readString(flink.output("client")))
          .contains("| hello bb |")
          .doesNotContain("[ERROR]");
    } finally {
      flink.stopAll();
    }
  }
}
