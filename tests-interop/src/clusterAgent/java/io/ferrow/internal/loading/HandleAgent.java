package io.ferrow.internal.loading;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Java agent that tells a test how many native handles a running TaskManager has open. */
public final class HandleAgent {
  private HandleAgent() {}

  public static void agentmain(String answerFile) throws IOException {
    Files.writeString(Path.of(answerFile), Long.toString(Bridge.openHandles()));
    // Unloads the classes of past jobs, which would otherwise count as resident memory.
    System.gc();
  }
}
