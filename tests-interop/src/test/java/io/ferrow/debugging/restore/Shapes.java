package io.ferrow.debugging.restore;

import io.ferrow.debugging.restore.Shape.Sort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes random types, and changes them. No name is made twice. */
final class Shapes {
  /** What somebody may do to a type, each with the places where it can be done. */
  enum Edit {
    REPLACE(shape -> true),
    RETYPE(shape -> shape.sort() == Sort.LEAF),
    RETYPE_COLUMN(shape -> shape.sort() == Sort.SQL_LEAF),
    OTHER_SORT(shape -> !shape.parts().isEmpty()),
    UNWRAP(shape -> !shape.parts().isEmpty()),
    WRAP(shape -> true),
    NOT_NULL(shape -> shape.sort().isSql()),
    RENAME_CLASS(shape -> shape.sort().isClass()),
    ADD(Edit::hasNames),
    DROP(shape -> hasNames(shape) && shape.names().size() > 1),
    RENAME(shape -> hasNames(shape) && !shape.names().isEmpty()),
    SWAP(shape -> hasNames(shape) && shape.names().size() > 1),
    SWAP_ROW_NAMES(
        shape ->
            List.of(Sort.ROW, Sort.SQL_ROW).contains(shape.sort()) && shape.names().size() > 1);

    private final Predicate<Shape> fits;

    Edit(Predicate<Shape> fits) {
      this.fits = fits;
    }

    private static boolean hasNames(Shape shape) {
      return shape.sort().arity == Shape.ANY || shape.sort() == Sort.ENUM;
    }

    boolean fitsIn(Shape whole) {
      return whole.all().anyMatch(fits);
    }
  }

  private final Random random;
  private int namesMade;

  Shapes(Random random) {
    this.random = random;
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Shape make(int depth, boolean inSql) {
    Sort sort = anySort(it -> (it.isSql() || !inSql) && (depth > 0 || it.arity == 0));
    int count = sort.arity != Shape.ANY ? sort.arity : random.nextInt(4);
    // Flink takes no class without fields for a POJO.
    return around(
        sort,
        Stream.generate(() -> make(depth - 1, sort.isSql()))
            .limit(sort == Sort.POJO ? count + 1 : count)
            .toList());
  }

  /** Classes and Rows come more often, since they have the most rules. */
  private Sort anySort(Predicate<Sort> fits) {
    Stream<Sort> again = Stream.of(Sort.LEAF, Sort.LEAF, Sort.POJO, Sort.POJO, Sort.ROW, Sort.ENUM);
    return any(Stream.concat(Stream.of(Sort.values()), again).filter(fits).toList());
  }

  private Shape around(Sort sort, List<Shape> parts) {
    String label =
        switch (sort) {
          case LEAF -> any(List.copyOf(Shape.LEAVES.keySet()));
          case SQL_LEAF -> any(Shape.SQL_LEAVES);
          case COLLECTION_OF_THIS_VERSION -> Integer.toString(random.nextInt(10));
          default -> "C" + newName();
        };
    int count = sort == Sort.ENUM ? 1 + random.nextInt(3) : parts.size();
    List<String> names = Stream.generate(this::newName).limit(count).toList();
    return new Shape(sort, label, names, parts, sort.isSql() && random.nextInt(3) == 0);
  }

  private String newName() {
    return any(List.of("a", "m", "z")) + "_" + namesMade++;
  }

  /** Makes the edit in one of the places where it fits, at any depth. */
  Shape change(Shape whole, Edit edit) {
    return change(whole, any(whole.all().filter(edit.fits).toList()), edit, false);
  }

  private Shape change(Shape shape, Shape place, Edit edit, boolean inSql) {
    if (shape == place) {
      return edited(shape, edit, inSql);
    }
    boolean isSql = shape.sort().isSql();
    return shape.with(
        shape.names(), shape.parts().stream().map(it -> change(it, place, edit, isSql)).toList());
  }

  private Shape edited(Shape shape, Edit edit, boolean inSql) {
    Sort sort = shape.sort();
    return switch (edit) {
      case REPLACE -> make(1, inSql);
      case RETYPE -> around(sort, List.of());
      case RETYPE_COLUMN -> {
        int next = Shape.SQL_LEAVES.indexOf(shape.label()) + any(List.of(-1, 1));
        String label = Shape.SQL_LEAVES.get(Math.floorMod(next, Shape.SQL_LEAVES.size()));
        yield new Shape(sort, label, List.of(), List.of(), shape.isNotNull());
      }
      case OTHER_SORT -> holding(shape.parts(), sort.isSql());
      case UNWRAP -> any(shape.parts());
      case WRAP -> holding(List.of(shape), inSql);
      case NOT_NULL ->
          new Shape(sort, shape.label(), shape.names(), shape.parts(), !shape.isNotNull());
      case RENAME_CLASS -> new Shape(sort, "C" + newName(), shape.names(), shape.parts(), false);
      default -> withOtherFields(shape, edit);
    };
  }

  private Shape holding(List<Shape> parts, boolean isSql) {
    List<Integer> arities = List.of(parts.size(), Shape.ANY);
    return around(anySort(it -> it.isSql() == isSql && arities.contains(it.arity)), parts);
  }

  private Shape withOtherFields(Shape shape, Edit edit) {
    List<String> names = new ArrayList<>(shape.names());
    List<Shape> parts = new ArrayList<>(shape.parts());
    int at = random.nextInt(names.size() + (edit == Edit.ADD ? 1 : 0));
    boolean hasParts = shape.sort() != Sort.ENUM;
    switch (edit) {
      case ADD -> {
        names.add(at, newName());
        if (hasParts) {
          parts.add(at, make(1, shape.sort().isSql()));
        }
      }
      case DROP -> {
        names.remove(at);
        if (hasParts) {
          parts.remove(at);
        }
      }
      case RENAME -> names.set(at, newName());
      default -> {
        int next = (at + 1) % names.size();
        Collections.swap(names, at, next);
        if (hasParts && edit == Edit.SWAP) {
          Collections.swap(parts, at, next);
        }
      }
    }
    return shape.with(names, parts);
  }
}
