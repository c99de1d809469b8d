package io.ferrow.internal.protocol;

import java.util.Map;

/** One use of a function, as a session is opened with it. */
public final class Stage {
  /** What becomes of a record that fails. */
  public enum OnFailure {
    FAIL,
    DIVERT,
    DISCARD
  }

  private final String function;
  private final StageTypes stageTypes;
  private final Map<String, byte[]> parameters;
  private final Calls calls;
  private final OnFailure onFailure;

  /** Describes a stage; {@code calls} is null unless the function is async. */
  public Stage(
      String function,
      StageTypes stageTypes,
      Map<String, byte[]> parameters,
      Calls calls,
      OnFailure onFailure) {
    this.function = function;
    this.stageTypes = stageTypes;
    this.parameters = parameters;
    this.calls = calls;
    this.onFailure = onFailure;
  }

  void write(ByteSink out) {
    Fields.writeText(out, "function", function);
    Fields.write(out, "types", () -> stageTypes.write(out));
    parameters.forEach(
        (name, value) ->
            Fields.write(
                out,
                "parameter",
                () -> {
                  Fields.writeText(out, "name", name);
                  Fields.writeBytes(out, "value", value);
                }));
    if (calls != null) {
      Fields.write(out, "calls", () -> calls.write(out));
    }
    Fields.writeChoice(out, "on_failure", onFailure);
  }
}
