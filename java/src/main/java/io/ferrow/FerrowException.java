package io.ferrow;

/**
 * A Rust function could not be loaded, set up or run, or the codec refused its input. The message
 * says why, and what to change.
 */
public class FerrowException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** An exception with no Java cause. */
  public FerrowException(String message) {
    super(message);
  }

  /** An exception that explains a Java one. */
  public FerrowException(String message, Throwable cause) {
    super(message, cause);
  }
}
