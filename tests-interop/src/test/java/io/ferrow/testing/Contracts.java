package io.ferrow.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import javax.tools.ToolProvider;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Generates code from contract files, and compiles the Java. */
public final class Contracts {
  private Contracts() {}

  /** A file in {@code tests-interop/contract}. */
  public static Path file(String name) {
    return Fixtures.built("tests-interop/contract/" + name);
  }

  /** Runs {@code ferrow gen} for one language, such as {@code --java}. */
  public static Path generate(Path contract, String language, Path target)
      throws IOException, InterruptedException {
    Command run = Command.ferrow("gen", contract.toString(), language, target.toString());
    assertThat(run).isEqualTo(new Command(0, "", ""));
    return target;
  }

  /** The constants of the generated class, which must compile as ASCII with no warning. */
  public static Map<String, TypeInformation<?>> javaTypes(Path contract, Path folder)
      throws Exception {
    Path source = generate(contract, "--java", folder.resolve("src/main/java/shop/Contract.java"));
    String[] arguments = {
      "-Xlint:all,-path,-classfile",
      "-Werror",
      "-proc:none",
      "-encoding",
      "US-ASCII",
      "-d",
      folder.toString(),
      source.toString()
    };
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments);
    assertThat(status).as(messages.toString()).isZero();

    Map<String, TypeInformation<?>> types = new HashMap<>();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      for (Field constant : loader.loadClass("shop.Contract").getFields()) {
        types.put(constant.getName(), (TypeInformation<?>) constant.get(null));
      }
    }
    return types;
  }

  /** Flink's {@code equals} ignores a Row's names, and its text does not. */
  public static void assertSameType(Object actual, Object expected) {
    assertThat(actual).hasToString(expected.toString()).isEqualTo(expected);
  }
}
