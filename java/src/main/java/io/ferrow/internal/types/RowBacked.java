package io.ferrow.internal.types;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.types.Row;

/** A type whose records hold the bytes of a Row. */
public interface RowBacked {
  /** The type of that Row. */
  TypeInformation<Row> rowType();
}
