package io.ferrow.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RustLibrary;
import io.ferrow.RustModule;
import io.ferrow.internal.sql.FlinkNames;
import io.ferrow.testing.Cluster;
import io.ferrow.testing.Fixtures;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is known, and what is refused, before a query runs. */
@Tag("portable")
class PlanningTest {
  private final StreamTableEnvironment tables = Queries.tables(Cluster.environment());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          repeated('a')                      | repeated(text STRING, times BIGINT NOT NULL)
          repeated('a', 'b')                 | repeated(text STRING, times BIGINT NOT NULL)
          repeated('a', 1.5)                 | times: Flink has DECIMAL(2, 1)
          tenfold_price(1e0)                 | tenfold_price(price DECIMAL NOT NULL)
          reversed(ROW('a', 'b'))            | transfer
          reversed(CAST(NULL AS ROW<payer STRING, Payee STRING>)) | letter case
          """)
  void aWrongCallGetsTheSignature(String call, String expected) {
    assertThatThrownBy(() -> tables.sqlQuery("SELECT " + call))
        .isInstanceOf(ValidationException.class)
        .hasStackTraceContaining(expected);
  }

  @Test
  void resultTypesComeFromRust() {
    String sql = "SELECT repeated('a', 1), folded(1), tenfold_price(1), reversed(NULL)";
    assertThat(tables.sqlQuery(sql).getResolvedSchema().getColumnDataTypes())
        .map(String::valueOf)
        .containsExactly(
            "STRING",
            "DOUBLE NOT NULL",
            "DECIMAL(6, 2) NOT NULL",
            "ROW<`payer` STRING, `payee` STRING>");
  }

  @Test
  void aModuleIsLoadedBySqlAlone() {
    StreamTableEnvironment bare = StreamTableEnvironment.create(Cluster.environment());
    assertThatThrownBy(() -> load(bare, "'library' = 'fixturs'"))
        .hasStackTraceContaining("no Rust library");
    assertThatThrownBy(() -> load(bare, "'library' = 'greeter;fixtures', 'sidcar' = 'true'"))
        .hasStackTraceContaining("Unsupported options");
    assertThatThrownBy(() -> load(bare, "'library' = 'sessions'"))
        .hasStackTraceContaining("no SQL function");
    assertThatThrownBy(() -> load(bare, "'library' = 'fixtures;fixtures'"))
        .hasStackTraceContaining("Two Rust functions");
    assertThatThrownBy(() -> load(bare, "'library' = 'fixtures', 'parameter.greeting' = 'x'"))
        .hasStackTraceContaining("parameter.FUNCTION.NAME");
    assertThatThrownBy(() -> load(bare, "'library' = 'fixtures', 'parameter.gret.a' = 'x'"))
        .hasStackTraceContaining("no SQL function gret");

    load(bare, "'library' = 'fixtures', 'prefix' = 'rs_', 'parameter.greet.greeting' = 'hi'");
    assertThat(bare.listFunctions())
        .contains("rs_greet", "rs_favourite")
        .doesNotContain("rs_price");
  }

  private static void load(StreamTableEnvironment tables, String options) {
    tables.executeSql("LOAD MODULE ferrow WITH (" + options + ")");
  }

  @Test
  void aNameOfFlinksOwnIsRefused() {
    assertThatThrownBy(() -> RustModule.withPrefix("CO", RustLibrary.fromResource("fixtures")))
        .hasMessageContaining("count has the name of one of Flink's own");
    assertThat(List.of("to_base64", "parse_url", "variance")).allMatch(FlinkNames::has);
  }

  @Test
  void aSqlFunctionIsNotForAStream() {
    assertThatThrownBy(() -> Fixtures.function("folded").applyTo(Fixtures.streamOf(Types.DOUBLE)))
        .hasMessageContaining("is for SQL");
  }
}
