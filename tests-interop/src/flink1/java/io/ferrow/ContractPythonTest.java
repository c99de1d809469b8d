package io.ferrow;

import static io.ferrow.testing.Contracts.assertSameType;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Contracts;
import io.ferrow.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.python.shaded.py4j.GatewayServer;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The Python that {@code ferrow gen} writes, run by real PyFlink against this JVM. The flink-python
 * jar of the tests cannot start its gateway on Flink 2.
 */
class ContractPythonTest {
  @TempDir private Path folder;

  @Test
  void pyFlinkMakesTheSameTypesAsTheGeneratedJava() throws Exception {
    Path contract = Contracts.file("awkward.toml");
    Map<String, TypeInformation<?>> fromJava = Contracts.javaTypes(contract, folder);
    Map<String, Object> fromPython =
        typesIn(Contracts.generate(contract, "--python", folder.resolve("contract.py")));

    assertThat(fromJava).containsKeys("NAMES", "SALE");
    fromJava.forEach(
        (name, type) -> {
          Object python = fromPython.get(name);
          if (type instanceof ExternalTypeInfo<?> table) {
            // PyFlink bridges times to other classes, which changes no bytes.
            assertSameType(
                ((DataType) python).getLogicalType(), table.getDataType().getLogicalType());
          } else {
            assertSameType(python, type);
          }
        });
  }

  private Map<String, Object> typesIn(Path module) throws Exception {
    Map<String, Object> types = new ConcurrentHashMap<>();
    // Both ends listen on the loopback address alone.
    GatewayServer gateway = new GatewayServer(types, 0);
    gateway.start();
    Path log = folder.resolve("python.log");
    ProcessBuilder command =
        new ProcessBuilder(
            Fixtures.built("build/venv/bin/python").toString(),
            Contracts.file("send_types.py").toString(),
            module.toString());
    command.environment().put("PYTHONPATH", Fixtures.built("build/pyflink").toString());
    command.environment().put("PYFLINK_GATEWAY_PORT", String.valueOf(gateway.getListeningPort()));
    Process python = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(python.waitFor(2, TimeUnit.MINUTES)).as("Python ends").isTrue();
      assertThat(python.exitValue()).as(Files.readString(log)).isZero();
    } finally {
      python.destroyForcibly();
      gateway.shutdown();
    }
    return types;
  }
}
