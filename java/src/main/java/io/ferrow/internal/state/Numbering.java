package io.ferrow.internal.state;

/** Numbers distinct objects from 0. Unlike a {@code HashMap}, it allocates nothing for each. */
final class Numbering {
  private static final int FIRST_CAPACITY = 512;
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  /** At most a quarter of the table is in use, so a search seldom takes a second step. */
  private static final int SPARSENESS = 4;

  private Object[] objects = new Object[FIRST_CAPACITY];

  /** Each is a number plus one, or 0 if it is free. */
  private int[] table = new int[SPARSENESS * FIRST_CAPACITY];

  private int count;

  void clear() {
    objects = new Object[FIRST_CAPACITY];
    table = new int[SPARSENESS * FIRST_CAPACITY];
    count = 0;
  }

  /** The number of an equal object, or else the next number. */
  int numberOf(Object object) {
    if (count == objects.length) {
      grow();
    }
    int last = table.length - 1;
    int at = object.hashCode() * GOLDEN_RATIO >>> Integer.numberOfLeadingZeros(last);
    for (; table[at] != 0; at = at + 1 & last) {
      if (object.equals(objects[table[at] - 1])) {
        return table[at] - 1;
      }
    }
    objects[count] = object;
    table[at] = ++count;
    return count - 1;
  }

  private void grow() {
    Object[] known = objects;
    objects = new Object[2 * known.length];
    table = new int[SPARSENESS * objects.length];
    count = 0;
    for (Object object : known) {
      numberOf(object);
    }
  }
}
