package io.ferrow;

import io.ferrow.testing.CollectionTypes;
import io.ferrow.testing.Contracts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java that {@code ferrow gen} writes for the collections that only Flink 2 has. */
@Tag("portable")
class Flink2ContractTest {
  @Test
  void eachCollectionIsDeclaredAsFlinkPrintsIt(@TempDir Path folder) throws Exception {
    List<TypeInformation<?>> expected = CollectionTypes.around(Types.LONG, Types.STRING);
    StringBuilder text = new StringBuilder("ferrow_contract = 1\n[types]\n");
    for (int i = 0; i < expected.size(); i++) {
      text.append("T" + i + " = '" + expected.get(i) + "'\n");
    }
    Path contract = Files.writeString(folder.resolve("contract.toml"), text);
    Map<String, TypeInformation<?>> generated = Contracts.javaTypes(contract, folder);
    for (int i = 0; i < expected.size(); i++) {
      Contracts.assertSameType(generated.get("T" + i), expected.get(i));
    }
  }
}
