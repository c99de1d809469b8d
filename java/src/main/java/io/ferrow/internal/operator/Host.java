package io.ferrow.internal.operator;

import io.ferrow.internal.loading.JniTransport;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.protocol.Transport;
import io.ferrow.internal.sidecar.Sidecar;
import io.ferrow.internal.sidecar.WorkerSocket;
import org.apache.flink.configuration.ReadableConfig;

/** The process that a function runs in. */
public enum Host {
  JNI,
  SIDECAR,
  WORKER;

  Transport connect(Plan<?> plan, ClassLoader classLoader, ReadableConfig... configurations) {
    PackagedLibrary library = PackagedLibrary.find(plan.library, classLoader);
    NativeDirectory directory = NativeDirectory.from(configurations);
    Settings settings = plan.settings;
    switch (this) {
      case SIDECAR:
        return Sidecar.start(library, plan.function, directory, settings.hangTimeout);
      case WORKER:
        return WorkerSocket.connect(
            settings.workerAddress, library, plan.function, settings.hangTimeout, configurations);
      default:
        return JniTransport.connect(library, directory);
    }
  }
}
