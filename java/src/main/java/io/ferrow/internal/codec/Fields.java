package io.ferrow.internal.codec;

import java.lang.reflect.Field;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Row;

/** Reads the fields of any record. */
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
    return get(PojoCodec.member(type, position), record);
  }

  /** The value of a member that has been made accessible. */
  public static Object get(Field member, Object pojo) {
    try {
      return member.get(pojo);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("The field was made accessible", e);
    }
  }
}
