package io.ferrow.internal.protocol;

import java.util.ArrayList;
import java.util.List;

/** What turns a saved value into one of the declared type, as Rust has planned it. */
public final class Migration {
  /** What it does. */
  public enum Kind {
    KEEP,
    /** A number becomes the same number of a wider type. */
    WIDEN,
    /** Each part is migrated: an element; a key and a value; two sides; or a Tuple's fields. */
    PARTS,
    /** Each of the declared Row's fields has a source. */
    ROW
  }

  /** Where a field's value comes from. */
  public static final class Source {
    private static final int DEFAULT = -2;

    /** Its position in the saved Row, if it has a migration. */
    public final int position;

    /** Null for a field that is added. */
    public final Migration migration;

    /** The bytes of an added field's value, unless that is null. */
    public final byte[] added;

    private Source(ByteSource in) {
      position = in.readInt();
      migration = position >= 0 ? new Migration(in) : null;
      added = position == DEFAULT ? in.readBytes() : null;
    }
  }

  /** By their tags in {@code rust/protocol/src/migration.rs}. */
  private static final List<Kind> KINDS = List.of(Kind.KEEP, Kind.WIDEN, Kind.PARTS, Kind.ROW);

  public final Kind kind;
  public final List<Migration> parts = new ArrayList<>();
  public final List<Source> sources = new ArrayList<>();

  Migration(ByteSource in) {
    kind = KINDS.get(in.readByte());
    for (int left = kind == Kind.PARTS ? in.readInt() : 0; left > 0; left--) {
      parts.add(new Migration(in));
    }
    for (int left = kind == Kind.ROW ? in.readInt() : 0; left > 0; left--) {
      sources.add(new Source(in));
    }
  }
}
