package io.ferrow.internal.plan;

import io.ferrow.internal.loading.JniTransport;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.protocol.Transport;
import io.ferrow.internal.remote.Sidecar;
import io.ferrow.internal.remote.WorkerAddress;
import io.ferrow.internal.remote.WorkerSocket;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.configuration.ReadableConfig;

/** The process that a function runs in. */
public final class Host implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Host JNI = new Host(false, null);
  public static final Host SIDECAR = new Host(true, null);

  /** Whether it is another process than the task's. */
  public final boolean isRemote;

  /** Null unless it is a worker. */
  private final WorkerAddress address;

  private Host(boolean isRemote, WorkerAddress address) {
    this.isRemote = isRemote;
    this.address = address;
  }

  /** The {@code ferrow worker} at this address. */
  public static Host worker(String address) {
    return new Host(true, new WorkerAddress(address));
  }

  public boolean isWorker() {
    return address != null;
  }

  @Override
  public String toString() {
    return address != null ? "the worker at " + address : isRemote ? "a sidecar" : "JNI";
  }

  /** Reaches a function of the library in this host. */
  public Transport connect(
      PackagedLibrary library,
      String function,
      Duration hangTimeout,
      ReadableConfig... configurations) {
    if (address != null) {
      return WorkerSocket.connect(address, library, function, hangTimeout, configurations);
    }
    NativeDirectory directory = NativeDirectory.from(configurations);
    return isRemote
        ? Sidecar.start(library, function, directory, hangTimeout)
        : JniTransport.connect(library, directory);
  }
}
