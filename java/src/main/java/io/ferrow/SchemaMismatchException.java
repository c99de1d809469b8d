package io.ferrow;

/** A Rust function does not fit its stream. The message shows both types, and the fix. */
public final class SchemaMismatchException extends FerrowException {
  private static final long serialVersionUID = 1L;

  /** An exception that holds the binding report. */
  public SchemaMismatchException(String report) {
    super(report);
  }
}
