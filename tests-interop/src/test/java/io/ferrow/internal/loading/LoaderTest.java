package io.ferrow.internal.loading;

import static io.ferrow.testing.Fixtures.built;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ferrow.RustLibrary;
import io.ferrow.testing.Fixtures;
import io.ferrow.testing.LogCapture;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.ChildFirstClassLoader;
import org.apache.flink.util.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loading native code from jars, each time through a class loader of its own, as jobs do. */
class LoaderTest {
  private static final Path GREETER = built("tests-interop/build/stored/greeter.jar");
  private static final String FOLDER = "META-INF/ferrow/libraries/greeter/";

  @TempDir Path overlay;
  @TempDir Path directory;

  /** Files in the overlay hide those of the jars. */
  private URLClassLoader jobLoader() throws IOException {
    URL[] urls = {
      overlay.toUri().toURL(),
      GREETER.toUri().toURL(),
      built("tests-interop/build/stored/ferrow.jar").toUri().toURL(),
      Probe.class.getProtectionDomain().getCodeSource().getLocation()
    };
    return new ChildFirstClassLoader(urls, getClass().getClassLoader(), new String[0], error -> {});
  }

  @SuppressWarnings("unchecked")
  private static long probe(ClassLoader loader, Path directory)
      throws ReflectiveOperationException {
    Object probe = loader.loadClass(Probe.class.getName()).getConstructor().newInstance();
    return ((ToLongFunction<String>) probe).applyAsLong(directory.toString());
  }

  private void put(String resource, byte[] content) throws IOException {
    Files.createDirectories(overlay.resolve(resource).getParent());
    Files.write(overlay.resolve(resource), content);
  }

  private void edit(String resource, UnaryOperator<String> change) throws IOException {
    try (URLClassLoader loader = jobLoader()) {
      put(
          resource,
          change
              .apply(new String(loader.getResourceAsStream(resource).readAllBytes(), UTF_8))
              .getBytes(UTF_8));
    }
  }

  private void assertLoadFails(String... words) throws IOException {
    try (URLClassLoader loader = jobLoader()) {
      assertThatThrownBy(() -> probe(loader, directory)).hasMessageContainingAll(words);
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void elevenHundredLoadsShareOneLibraryAndLeaveNothingBehind() throws Exception {
    List<Long> counts = new ArrayList<>();
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < 1100; i++) {
      // A thread that ends after each load runs the library's thread-local destructors.
      FutureTask<Long> load =
          new FutureTask<>(
              () -> {
                try (URLClassLoader loader = jobLoader()) {
                  loaders.add(new WeakReference<>(loader));
                  return probe(loader, directory);
                }
              });
      new Thread(load).start();
      counts.add(load.get());
      if (i % 100 == 99) {
        System.gc();
      }
    }
    assertThat(counts).isSorted().doesNotHaveDuplicates().last().isEqualTo(counts.get(0) + 1099);
    assertThat(directory).isEmptyDirectory();
    assertThat(loaders.subList(0, 1000))
        .as("class loaders still held")
        .noneMatch(loader -> loader.get() != null);
  }

  @Test
  void noBuildForThisPlatform() throws IOException {
    edit(
        FOLDER + "library.properties",
        text -> text.replace(Platform.current(), "plan9-mips") + "build.haiku-riscv64=00\n");
    assertLoadFails(
        "no build of Rust library greeter for this platform, " + Platform.current(),
        "[haiku-riscv64, plan9-mips]");
  }

  @Test
  void anotherFormatOrProtocol() throws IOException {
    edit(FOLDER + "library.properties", text -> text.replace("protocol=2", "protocol=1"));
    assertLoadFails("Version mismatch", "protocol version 1", "package it again");
    edit(FOLDER + "library.properties", text -> text.replace("protocol=1", "protocol=3"));
    assertLoadFails("Version mismatch", "protocol version 3", "upgrade ferrow.jar");
    edit(FOLDER + "library.properties", text -> text.replace("format=1", "format=7"));
    assertLoadFails("Version mismatch", "format version 7");
  }

  @Test
  void newerOrDamagedSignatures() throws IOException {
    try (URLClassLoader loader = jobLoader()) {
      put(FOLDER + "signatures.bin", new byte[] {3, (byte) 0x81});
      assertThatThrownBy(() -> RustLibrary.fromResource("greeter", loader).function("shout"))
          .hasMessageContaining("Version mismatch");
      put(FOLDER + "signatures.bin", new byte[] {2, (byte) 0x81, 0, 0, 0, 1, 127, 0, 0, 0});
      assertThatThrownBy(() -> RustLibrary.fromResource("greeter", loader).function("shout"))
          .hasMessageContaining("damaged");
    }
  }

  @Test
  void codeThatIsMissingChangedOrNoLibrary() throws Exception {
    byte[] code = "not a library".getBytes(UTF_8);
    String hash = StringUtils.byteToHexString(MessageDigest.getInstance("SHA-256").digest(code));
    edit(FOLDER + "library.properties", text -> text.replaceAll("[0-9a-f]{64}", hash));
    assertLoadFails("damaged", "is missing");
    put(FOLDER + Platform.current() + "/" + hash + ".bin", new byte[1]);
    assertLoadFails("damaged", "does not match its hash");
    put(FOLDER + Platform.current() + "/" + hash + ".bin", code);
    assertLoadFails("Cannot load Rust library greeter", hash);
  }

  @Test
  void aDirectoryThatCannotBeWrittenAndThenOneThatCan() throws Exception {
    Path blocked = Files.createFile(overlay.resolve("file")).resolve("natives");
    try (URLClassLoader loader = jobLoader()) {
      assertThatThrownBy(() -> probe(loader, blocked))
          .hasMessageContainingAll(blocked.toString(), "not writable", "ferrow.native.dir");
      assertThat(probe(loader, directory.resolve("made on demand"))).isPositive();
    }
  }

  @Test
  void aNoexecDirectory() throws Exception {
    String mount = "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"";
    List<String> inNamespace = List.of("unshare", "-rm", "sh", "-c", mount, directory.toString());
    // CI must run this test. Elsewhere it is reported as skipped if mounting is not allowed.
    assumeTrue(
        System.getenv("CI") != null || output(inNamespace, "echo", "mounted").contains("mounted"),
        "needs unshare -rm");
    assertThat(probeInNewJvm(inNamespace))
        .contains(directory + ": it is mounted noexec", "ferrow.native.dir");
    assertThat(probeInNewJvm(List.of())).contains("calls: 1");
  }

  private String probeInNewJvm(List<String> prefix) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path") + File.pathSeparator + GREETER;
    return output(prefix, java, "-cp", classPath, Probe.class.getName(), directory.toString());
  }

  private static String output(List<String> prefix, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("env"));
    command.addAll(prefix);
    command.addAll(List.of(arguments));
    return new String(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .start()
            .getInputStream()
            .readAllBytes(),
        UTF_8);
  }

  @Test
  void buildingAJobLoadsNoUserCode() throws IOException {
    edit(FOLDER + "library.properties", text -> text.replaceAll("build.*", ""));
    try (URLClassLoader loader = jobLoader()) {
      RustLibrary library = RustLibrary.fromResource("greeter", loader);
      assertThat(library.function("shout").applyTo(Fixtures.streamOf(Types.STRING)).getType())
          .isEqualTo(Types.STRING);
      assertThatThrownBy(() -> library.function("shout").applyTo(Fixtures.streamOf(Types.INT)))
          .hasMessageContaining("does not fit");
    }
  }

  @Test
  void aClientWithNoBridgeWarnsAndLeavesTheCheckToTheWorker() throws Exception {
    edit(
        "META-INF/ferrow/bridge/library.properties",
        text -> text.replace(Platform.current(), "plan9-mips"));
    try (URLClassLoader loader = jobLoader();
        LogCapture log = new LogCapture("io.ferrow.internal.operator.Attachment")) {
      Class<?> libraryClass = loader.loadClass(RustLibrary.class.getName());
      Object library =
          libraryClass
              .getMethod("fromResource", String.class, ClassLoader.class)
              .invoke(null, "greeter", loader);
      Object shout = libraryClass.getMethod("function", String.class).invoke(library, "shout");
      Object result =
          shout
              .getClass()
              .getMethod("applyTo", DataStream.class)
              .invoke(shout, Fixtures.streamOf(Types.INT));
      assertThat(((DataStream<?>) result).getType()).isEqualTo(Types.STRING);
      assertThat(log.lines())
          .singleElement()
          .asString()
          .contains("WARN", "no bridge for this platform");
    }
    assertLoadFails("no build of Ferrow's bridge", "[plan9-mips]");
  }
}
