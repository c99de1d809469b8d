package io.ferrow.debugging;

import io.ferrow.testing.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Row;

/** Records that Flink wrote, and a reader's type with one mistake in it. */
record Trial(TypeInformation<?> writer, TypeInformation<?> reader, List<byte[]> records) {
  private static final int SAMPLES = 20;

  record Field(String name, Column column, boolean hasNulls) {}

  /** A Row or a Tuple of 3 to 12 columns. */
  static Trial of(
      Mistake mistake, Function<Random, Column> columns, boolean mayHaveNulls, Random random)
      throws IOException {
    boolean isSplit = mistake == Mistake.ROW_AGAINST_TUPLE;
    boolean isTuple = mistake != Mistake.SORTED && random.nextInt(isSplit ? 2 : 5) == 0;
    List<Field> written =
        mistake.inWritersOrder(
            fields(3 + random.nextInt(10), mayHaveNulls && !isTuple, columns, random));
    List<Field> read = mistake.apply(written, columns.apply(random), random);
    TypeInformation<?> writer = type(written, isTuple);
    TypeInformation<?> reader = type(read, isTuple != isSplit);
    if (mistake != Mistake.NONE && writer.equals(reader)) {
      return of(mistake, columns, mayHaveNulls, random);
    }
    return new Trial(writer, reader, records(written, isTuple, SAMPLES, random));
  }

  static List<Field> fields(
      int count, boolean mayHaveNulls, Function<Random, Column> columns, Random random) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Field(
                    (char) ('g' + random.nextInt(20)) + "_" + i,
                    columns.apply(random),
                    mayHaveNulls && random.nextInt(4) == 0))
        .toList();
  }

  static TypeInformation<?> type(List<Field> fields, boolean isTuple) {
    TypeInformation<?>[] types =
        fields.stream().map(field -> field.column.type()).toArray(TypeInformation<?>[]::new);
    String[] names = fields.stream().map(Field::name).toArray(String[]::new);
    return isTuple ? Types.<Tuple>TUPLE(types) : Types.ROW_NAMED(names, types);
  }

  static List<byte[]> records(List<Field> fields, boolean isTuple, int count, Random random)
      throws IOException {
    List<byte[]> records = new ArrayList<>();
    while (records.size() < count) {
      Object[] values =
          fields.stream()
              .map(
                  field ->
                      field.hasNulls && random.nextInt(4) == 0
                          ? null
                          : field.column.values().apply(random))
              .toArray();
      records.add(Bytes.ofFlink(type(fields, isTuple), isTuple ? tuple(values) : Row.of(values)));
    }
    return records;
  }

  private static Tuple tuple(Object[] values) {
    Tuple tuple = Tuple.newInstance(values.length);
    IntStream.range(0, values.length).forEach(i -> tuple.setField(values[i], i));
    return tuple;
  }
}
