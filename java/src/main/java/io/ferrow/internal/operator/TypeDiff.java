package io.ferrow.internal.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.Bridge.Conversion;
import io.ferrow.internal.rows.FlinkTypes;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Refuses two Flink types that should be one, with the report of {@code ferrow diff}. */
final class TypeDiff {
  private TypeDiff() {}

  static void requireSame(TypeInformation<?> writer, TypeInformation<?> reader, String problem) {
    if (FlinkTypes.areSame(writer, reader)) {
      return;
    }
    String message = problem + "\n\n  writer: " + writer + "\n  reader: " + reader;
    // A client may be on a platform that only builds the job.
    if (Bridge.isAvailable()) {
      byte[] written = FlinkTypes.describe(writer).encode();
      byte[] read = FlinkTypes.describe(reader).encode();
      message += "\n\n" + new String(Bridge.convert(Conversion.DIFF, written, read, 0), UTF_8);
    }
    throw new SchemaMismatchException(message);
  }
}
