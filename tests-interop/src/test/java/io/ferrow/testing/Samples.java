package io.ferrow.testing;

/** Classes of the sorts that streams hold. */
public final class Samples {
  private Samples() {}

  /** In another order than the Rust enum's. */
  public enum Color {
    DARK_RED,
    GREEN {
      @Override
      public String toString() {
        return "not its name";
      }
    },
    BLUE
  }

  /** Its components are not in Flink's sorted order. */
  public record Span(long start, String label) {
    public Span {
      if (start < 0) {
        throw new IllegalArgumentException(label + " starts before the beginning");
      }
    }
  }

  /** A POJO whose fields can be given any types. */
  public static class Box {
    public Object value;
    public Object extra;

    public static Box of(Object extra, Object value) {
      Box box = new Box();
      box.extra = extra;
      box.value = value;
      return box;
    }
  }
}
