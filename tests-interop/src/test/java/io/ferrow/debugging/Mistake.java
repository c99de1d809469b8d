package io.ferrow.debugging;

import io.ferrow.debugging.Trial.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** What the reader has wrong. */
enum Mistake {
  NONE,
  SWAPPED,
  DROPPED,
  ROW_AGAINST_TUPLE,
  ADDED,
  RETYPED,
  MOVED,
  SORTED;

  /** The reader's fields, which by chance may have the writer's types in the writer's order. */
  List<Field> apply(List<Field> written, Column other, Random random) {
    List<Field> read = new ArrayList<>(written);
    int one = random.nextInt(read.size());
    int another = random.nextInt(read.size());
    switch (this) {
      case SWAPPED -> Collections.swap(read, one, another);
      case DROPPED -> read.remove(one);
      case ADDED -> read.add(random.nextInt(read.size() + 1), new Field("extra", other, false));
      case RETYPED -> read.set(one, new Field(read.get(one).name(), other, false));
      case MOVED -> read.add(another, read.remove(one));
      case SORTED -> Collections.shuffle(read, random);
      default -> {}
    }
    return read;
  }

  List<Field> inWritersOrder(List<Field> fields) {
    return this == SORTED
        ? fields.stream().sorted(Comparator.comparing(Field::name)).toList()
        : fields;
  }
}
