package io.ferrow.internal.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.Bridge.Conversion;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** Refuses two Flink types that should be one, with the report of {@code ferrow diff}. */
public final class TypeDiff {
  private TypeDiff() {}

  /** The message begins with {@code problem}. */
  public static void requireSame(
      TypeInformation<?> writer, TypeInformation<?> reader, String problem) {
    if (Descriptions.areSame(writer, reader)) {
      return;
    }
    String message = problem + "\n\n  writer: " + writer + "\n  reader: " + reader;
    // A client may be on a platform that only builds the job.
    if (Bridge.isAvailable()) {
      byte[] written = Descriptions.describe(writer).encode();
      byte[] read = Descriptions.describe(reader).encode();
      message += "\n\n" + new String(Bridge.convert(Conversion.DIFF, written, read, 0), UTF_8);
    }
    throw new SchemaMismatchException(message);
  }
}
