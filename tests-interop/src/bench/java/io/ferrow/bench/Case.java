package io.ferrow.bench;

import java.util.Objects;
import java.util.stream.Stream;

/** Two ways to do the same work. */
abstract class Case {
  final String name;

  /** The name of the mean that it counts toward, or null. */
  final String group;

  Case(String name, String group) {
    this.name = name;
    this.group = group;
  }

  /** What {@code ONLY=} can pick it by. */
  final Stream<String> names() {
    return Stream.of(name, group).filter(Objects::nonNull);
  }

  /** Throws unless the sides give the same outputs. */
  abstract void check() throws Exception;

  abstract Duel duel() throws Exception;
}
