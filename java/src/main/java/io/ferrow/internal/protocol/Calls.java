package io.ferrow.internal.protocol;

import java.io.Serializable;

/** The limits on an async function's calls. */
public final class Calls implements Serializable {
  public static final Calls DEFAULT = new Calls(32, 30_000, true);

  private static final long serialVersionUID = 1L;

  private final int concurrency;
  private final int timeoutMillis;
  private final boolean isFailureFinal;

  private Calls(int concurrency, int timeoutMillis, boolean isFailureFinal) {
    this.concurrency = concurrency;
    this.timeoutMillis = timeoutMillis;
    this.isFailureFinal = isFailureFinal;
  }

  public Calls withConcurrency(int calls) {
    return new Calls(calls, timeoutMillis, isFailureFinal);
  }

  public Calls withTimeout(int millis) {
    return new Calls(concurrency, millis, isFailureFinal);
  }

  /** For a job that goes on after a record has failed. */
  public Calls forgiving() {
    return new Calls(concurrency, timeoutMillis, false);
  }

  void write(ByteSink out) {
    out.writeInt(concurrency);
    out.writeInt(timeoutMillis);
    out.writeBoolean(isFailureFinal);
  }
}
