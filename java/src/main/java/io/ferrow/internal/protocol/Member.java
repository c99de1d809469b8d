package io.ferrow.internal.protocol;

import java.util.ArrayList;
import java.util.List;

/** A state or a side output, as a keyed function declares it. */
public final class Member {
  /** What a member is. The ordinals go on the wire. */
  public enum Role {
    VALUE,
    LIST,
    MAP,
    SIDE_OUTPUT
  }

  public final String name;
  public final Role role;

  /** Zero for a state that lasts for ever. */
  public final long ttlMillis;

  /** The type of a value, an element or a result; or those of a map's keys and values. */
  public final List<WireType> defaultTypes = new ArrayList<>();

  Member(ByteSource in) {
    name = in.readText();
    role = Role.values()[in.readByte()];
    ttlMillis = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      defaultTypes.add(WireType.read(in));
      in.skip(in.readInt());
    }
  }

  public boolean isState() {
    return role != Role.SIDE_OUTPUT;
  }
}
