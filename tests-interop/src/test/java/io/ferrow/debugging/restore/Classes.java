package io.ferrow.debugging.restore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles the POJOs and enums of many types at once. */
final class Classes {
  private Classes() {}

  /** Fills a new folder, and gives it as an entry of a class path. */
  static URL compile(Path classes, Stream<Shape> types) throws IOException {
    Files.createDirectory(classes);
    List<JavaFileObject> sources =
        types
            .flatMap(Shape::all)
            .filter(shape -> shape.sort().isClass())
            .map(Classes::source)
            .toList();
    List<String> options =
        List.of("-proc:none", "-cp", classes.toString(), "-d", classes.toString());
    StringWriter messages = new StringWriter();
    var task =
        ToolProvider.getSystemJavaCompiler().getTask(messages, null, null, options, null, sources);
    assertThat(task.call()).as("%s", messages).isTrue();
    return classes.toUri().toURL();
  }

  private static JavaFileObject source(Shape shape) {
    URI name = URI.create("string:///" + shape.label() + ".java");
    return new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
      @Override
      public String getCharContent(boolean ignoreEncodingErrors) {
        return shape.source();
      }
    };
  }
}
