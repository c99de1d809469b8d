package io.ferrow.internal.protocol;

import java.util.List;
import java.util.Map;

/** The Flink types on each side of a function in a job. */
public final class StageTypes {
  private final boolean byPosition;
  private final TypeTree input;
  private final TypeTree output;
  private boolean isInputWhole;
  private TypeTree key;
  private boolean isKeyWhole;
  private Map<String, List<TypeTree>> members;
  private List<String> withTtl;
  private Map<String, TypeTree> saved = Map.of();

  /** Describes a job's types; {@code output} is null for a filter. */
  public StageTypes(boolean byPosition, TypeTree input, TypeTree output) {
    this.byPosition = byPosition;
    this.input = input;
    this.output = output;
  }

  /** Says that the records come as they are, so that Rust must step over what it does not read. */
  public void withWholeInput() {
    isInputWhole = true;
  }

  /** Says the same of the keys. */
  public void withWholeKey() {
    isKeyWhole = true;
  }

  /**
   * Adds a keyed function's key, the parts of its members in their order, and the names of its
   * states that have a TTL.
   */
  public StageTypes keyed(
      TypeTree keyType, Map<String, List<TypeTree>> memberTypes, List<String> statesWithTtl) {
    withTtl = statesWithTtl;
    key = keyType;
    members = memberTypes;
    return this;
  }

  /** Adds, by name, the type of each state that was saved under another type than it has now. */
  public StageTypes restoring(Map<String, TypeTree> savedTypes) {
    saved = savedTypes;
    return this;
  }

  void write(ByteSink out) {
    Fields.writeFlag(out, "by_position", byPosition);
    Fields.writeType(out, "input", input);
    Fields.writeFlag(out, "whole", isInputWhole);
    Fields.writeType(out, "output", output);
    if (key != null) {
      Fields.writeType(out, "key", key);
      Fields.writeFlag(out, "whole_key", isKeyWhole);
      members.forEach(
          (name, parts) ->
              Fields.write(
                  out,
                  "member",
                  () -> {
                    Fields.writeText(out, "name", name);
                    parts.forEach(part -> Fields.writeType(out, "part", part));
                  }));
      withTtl.forEach(name -> Fields.writeText(out, "with_ttl", name));
      saved.forEach(
          (name, type) ->
              Fields.write(
                  out,
                  "saved",
                  () -> {
                    out.writeText(name);
                    type.write(out);
                  }));
    }
  }
}
