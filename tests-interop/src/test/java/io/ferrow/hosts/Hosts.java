package io.ferrow.hosts;

import static io.ferrow.testing.Fixtures.function;

import io.ferrow.RustFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Puts a function in the host that a test names. A class's tests share one worker. */
final class Hosts implements BeforeAllCallback, AfterAllCallback {
  private Path folder;
  private Worker worker;

  @Override
  public void beforeAll(ExtensionContext context) throws Exception {
    folder = Files.createTempDirectory("worker");
    worker = Worker.start(null, "--listen", "unix:" + folder.resolve("socket"));
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    worker.close();
    FileUtils.deleteDirectory(folder.toFile());
  }

  RustFunction in(String host, String name) {
    return switch (host) {
      case "jni" -> function(name);
      case "sidecar" -> function(name).inSidecar();
      case "worker" -> function(name).inWorker(worker.address());
      default -> throw new IllegalArgumentException("There is no host " + host);
    };
  }

  ProcessHandle worker() {
    return worker.process().toHandle();
  }
}
