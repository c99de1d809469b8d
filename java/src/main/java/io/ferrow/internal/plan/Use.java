package io.ferrow.internal.plan;

import io.ferrow.internal.protocol.Signature;
import java.io.Serializable;

/** A library's function with a job's options, before it has met a stream. */
public final class Use implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String library;
  public final Signature signature;
  public final Settings settings;

  public Use(String library, Signature signature, Settings settings) {
    this.library = library;
    this.signature = signature;
    this.settings = settings;
  }

  /** A sentence about the function, for the job's error. */
  public String report(String predicate) {
    return "Rust function " + signature.name() + " " + predicate;
  }
}
