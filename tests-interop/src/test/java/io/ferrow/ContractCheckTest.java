package io.ferrow;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.streamOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.ferrow.testing.Command;
import io.ferrow.testing.Contracts;
import io.ferrow.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ferrow check} and a job that uses the generated types must come to one verdict. */
class ContractCheckTest {
  private static final String JAR = Fixtures.built("build/functions/fixtures.jar").toString();

  @TempDir private Path folder;

  @Test
  void theCommandGivesTheJobsOwnReport() throws Exception {
    Path contract =
        Files.writeString(
            folder.resolve("contract.toml"),
            """
            ferrow_contract = 1

            [types]
            Hop = "Row(src: String, via: Long, dst: String)"
            Pair = "Tuple2<String, String>"
            Invoice = "Row(id: Long, Paid: Boolean)"
            Count = "Integer"
            Labels = "Row(label: String, count: Long)"

            [functions]
            route = { input = "Hop" }
            "fixtures::route" = { input = "Pair", by_position = true }
            is_paid = { input = "Invoice" }
            labels = { input = "Count", output = "Labels" }
            """);
    Map<String, TypeInformation<?>> types = Contracts.javaTypes(contract, folder);
    function("route").applyTo(streamOf(types.get("HOP")));
    function("route").byPosition().applyTo(streamOf(types.get("PAIR")));
    String ofInput = refusal(function("is_paid"), types.get("INVOICE"));
    String ofOutput =
        refusal(function("labels").returning(types.get("LABELS")), types.get("COUNT"));

    Command run = Command.ferrow("check", contract.toString(), "--jar", JAR);
    assertThat(run.output())
        .contains("ok    fixtures::route: Hop", "ok    fixtures::route: Pair")
        .contains("FAIL  fixtures::is_paid: Invoice\n" + ofInput)
        .contains("FAIL  fixtures::labels: Count -> Labels\n" + ofOutput);
    assertThat(run.message()).isEqualTo("error: 2 of 4 checks failed\n");
    assertThat(run.status()).isOne();
  }

  private static String refusal(RustFunction function, TypeInformation<?> input) {
    return catchThrowableOfType(
            SchemaMismatchException.class, () -> function.applyTo(streamOf(input)))
        .getMessage();
  }
}
