package io.ferrow.internal.codec;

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
  public static BadValueException mistyped(String problem) {
    return new BadValueException(problem, true);
  }

  /** A value of another class than its type has. */
  public static BadValueException ofWrongClass(Object type, Object value) {
    return mistyped(
        "it is declared as "
            + type
            + ", but the value is a "
            + value.getClass().getTypeName()
            + "; mend the value, or the stream's declared type");
  }

  /** The words for a value whose class extends the declared one, and so may have more fields. */
  public static String cutDown(Class<?> declared, Object value) {
    return "the value is a "
        + value.getClass().getName()
        + ", which would be cut down to the declared "
        + declared.getName()
        + "; declare the subclass, or convert it";
  }

  /** A value of its declared type that cannot cross to or from Rust. */
  public static BadValueException uncarriable(String problem) {
    return new BadValueException(problem, false);
  }

  /** Whether the record is not of the stream's type, so that a side output could not take it. */
  public boolean breaksType() {
    return breaksType;
  }

  public BadValueException inField(String name) {
    return within("." + name);
  }

  public BadValueException atIndex(int index) {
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
