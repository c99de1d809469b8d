package io.ferrow.cluster;

import java.nio.file.Path;
import java.util.List;

/** A TaskManager's name in Flink, its JVM and its temporary folder. */
record TaskManager(String id, Process process, Path temp) {
  /** It starts no other processes. */
  List<ProcessHandle> sidecars() {
    return process.descendants().toList();
  }
}
