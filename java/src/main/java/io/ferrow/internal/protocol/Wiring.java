package io.ferrow.internal.protocol;

/** The Flink types on each side of a function in a job. */
public final class Wiring {
  private final boolean byPosition;
  private final WireType input;
  private final WireType output;

  /** Describes a job's types; {@code output} is null for a filter. */
  public Wiring(boolean byPosition, WireType input, WireType output) {
    this.byPosition = byPosition;
    this.input = input;
    this.output = output;
  }

  void write(ByteSink out) {
    out.writeBoolean(byPosition);
    input.write(out);
    out.writeBoolean(output != null);
    if (output != null) {
      output.write(out);
    }
  }
}
