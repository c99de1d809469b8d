package io.ferrow.internal.types;

import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.types.Row;

/** A type whose records hold the bytes of a Row. */
public interface RowBacked extends Serializable {
  /** The type of that Row. */
  TypeInformation<Row> rowType();
}
