package io.ferrow.internal.codec;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;

/** Checks that a Row's fields are those of its type, and puts them in the type's order. */
public final class RowPositions {
  private final LinkedHashMap<String, Integer> positionByName = new LinkedHashMap<>();
  private final List<String> names;

  /** Rows from one serializer share one set of names, so each set is checked once. */
  private Set<String> agreeingNames;

  /** A state holds Rows from Ferrow and from Flink side by side. */
  private Set<String> earlierNames;

  public RowPositions(List<String> names) {
    this.names = names;
    names.forEach(name -> positionByName.put(name, positionByName.size()));
  }

  /** Null if there is no such field. */
  public Integer of(String name) {
    return positionByName.get(name);
  }

  /** A Row that answers by name too, as Flink's serializer makes them. */
  public Row rowOf(RowKind kind, Object[] values) {
    return RowUtils.createRowWithNamedPositions(kind, values, positionByName);
  }

  /** The same Row, or if it is name-based, one with its fields in their positions. */
  public Row positional(Row row) {
    Set<String> given = row.getFieldNames(false);
    if (given != null) {
      return fromNames(row, given);
    }
    if (row.getArity() != names.size()) {
      throw BadValueException.mistyped(
          "the Row has "
              + row.getArity()
              + " fields, but its type declares "
              + names.size()
              + ": "
              + names);
    }
    Set<String> ownNames = row.getFieldNames(true);
    if (ownNames != agreeingNames && ownNames != earlierNames && ownNames != null) {
      checkAgree(ownNames);
    }
    return row;
  }

  /** A Row may be declared under new names, but one of its own in another place is a swap. */
  private void checkAgree(Set<String> ownNames) {
    int position = 0;
    for (String name : ownNames) {
      int declared = positionByName.getOrDefault(name, position);
      if (declared != position++) {
        throw BadValueException.mistyped(
                "the Row's own fields are " + ownNames + ", but its type declares " + names)
            .inField(name);
      }
    }
    earlierNames = agreeingNames;
    agreeingNames = ownNames;
  }

  private Row fromNames(Row row, Set<String> given) {
    Row positional = new Row(row.getKind(), names.size());
    for (String name : given) {
      Integer position = positionByName.get(name);
      if (position == null) {
        throw BadValueException.mistyped(
                "the Row sets this field, but its type declares only " + names)
            .inField(name);
      }
      positional.setField(position, row.getField(name));
    }
    return positional;
  }
}
