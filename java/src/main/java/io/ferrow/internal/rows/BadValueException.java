package io.ferrow.internal.rows;

/** A value that does not fit its declared type. It names the field, and never the value. */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean breaksType;
  private String path = "";

  private BadValueException(String problem, boolean breaksType) {
    super(problem, null, false, false);
    this.breaksType = breaksType;
  }

  /** A value that no stream of its declared type can hold, such as a null in a List. */
  static BadValueException mistyped(String problem) {
    return new BadValueException(problem, true);
  }

  /** A value of its declared type that cannot cross to or from Rust. */
  static BadValueException uncarriable(String problem) {
    return new BadValueException(problem, false);
  }

  /** Whether the record is not of the stream's type, so that a side output could not take it. */
  public boolean breaksType() {
    return breaksType;
  }

  BadValueException inField(String name) {
    return within("." + name);
  }

  BadValueException atIndex(int index) {
    return within("[" + index + "]");
  }

  private BadValueException within(String step) {
    path = step + path;
    return this;
  }

  @Override
  public String getMessage() {
    String field = path.startsWith(".") ? path.substring(1) : path;
    return (path.isEmpty() ? "" : "field " + field + ": ") + super.getMessage();
  }
}
