package io.ferrow.internal.protocol;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What Rust says of a plan that fits its job. */
public final class Bound {
  /** The part of each type that the first stage reads, which is what it must be sent. */
  private final List<TypeTree> projections;

  /** By name, how each state that was saved under another type becomes one of today's. */
  public final Map<String, Migration> migrations = new HashMap<>();

  Bound(ByteSource in) {
    Fields fields = new Fields(in);
    projections = fields.all("projection", TypeTree::read);
    fields.all("migration", each -> migrations.put(each.readText(), new Migration(each)));
  }

  public TypeTree ofInput() {
    return projections.get(0);
  }

  public TypeTree ofKey() {
    return projections.get(1);
  }

  /** The projections of each state's parts, in turn. */
  public List<TypeTree> ofStates() {
    return projections.subList(2, projections.size());
  }
}
