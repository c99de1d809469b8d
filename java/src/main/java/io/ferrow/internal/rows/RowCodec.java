package io.ferrow.internal.rows;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.WireType;
import java.util.LinkedHashMap;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;

/** {@code RowSerializer}'s layout: a mask of the kind and the null fields, then the others. */
final class RowCodec extends RecordCodec {
  /** Indexed by the mask's top two bits, which hold the kind with its low bit first. */
  private static final RowKind[] KINDS = {
    RowKind.INSERT, RowKind.UPDATE_AFTER, RowKind.UPDATE_BEFORE, RowKind.DELETE
  };

  private final LinkedHashMap<String, Integer> positionByName = new LinkedHashMap<>();
  private final int maskLength;
  private final RowFields unrolled;

  /** Rows from one serializer share one set of names, so each set is checked once. */
  private Set<String> agreeingNames;

  RowCodec(TypeInformation<?> type, WireType projection) {
    super(type, projection);
    names.forEach(name -> positionByName.put(name, positionByName.size()));
    maskLength = RowFields.maskLength(fields.length);
    unrolled = new RowFields(fields, positions, names);
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    Row row = positional(value);
    int mask = out.size();
    int kind = row.getKind().toByteValue();
    out.writeByte((kind & 1) << 7 | (kind & 2) << 5);
    for (int i = 1; i < maskLength; i++) {
      out.writeByte(0);
    }
    unrolled.write(row, mask, out);
  }

  @Override
  public Row positional(Object value) {
    Row row = (Row) value;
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
    if (ownNames != agreeingNames && ownNames != null) {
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

  @Override
  public Object read(ByteSource in) {
    int mask = in.skip(maskLength);
    Object[] values = new Object[fields.length];
    unrolled.read(values, mask, in);
    return RowUtils.createRowWithNamedPositions(
        KINDS[(in.array()[mask] >> 6) & 3], values, positionByName);
  }
}
