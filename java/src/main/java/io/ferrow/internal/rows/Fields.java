package io.ferrow.internal.rows;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Row;

/** Reads the fields of any record, where speed does not matter. */
public final class Fields {
  private Fields() {}

  /** The field of a Row, Tuple or POJO that has this position and name in its type. */
  public static Object get(TypeInformation<?> type, Object record, int position, String name) {
    if (record instanceof Row) {
      Row row = (Row) record;
      if (row.getFieldNames(false) != null) {
        return row.getField(name);
      }
      return position < row.getArity() ? row.getField(position) : null;
    }
    if (type.isTupleType()) {
      return ((Tuple) record).getField(position);
    }
    return PojoCodec.get(PojoCodec.member(type, position), record);
  }
}
