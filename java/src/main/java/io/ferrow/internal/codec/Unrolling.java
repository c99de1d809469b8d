package io.ferrow.internal.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/**
 * Unrolls the loop over a record's fields for one type.
 *
 * <p>Each field is a method handle with its codec and position bound in. The JIT takes those for
 * constants, and so compiles the chain to the code that one would write by hand for the type.
 */
final class Unrolling {
  private Unrolling() {}

  /** Joins steps as a balanced tree, so that a wide record makes no deep stack. */
  static MethodHandle inOrder(List<MethodHandle> steps, MethodType type) {
    if (steps.size() < 2) {
      return steps.isEmpty() ? MethodHandles.empty(type) : steps.get(0);
    }
    int half = steps.size() / 2;
    MethodHandle first = inOrder(steps.subList(0, half), type);
    return MethodHandles.foldArguments(inOrder(steps.subList(half, steps.size()), type), first);
  }

  /** A static method of the class that made {@code lookup}. */
  static MethodHandle find(MethodHandles.Lookup lookup, String name, MethodType type) {
    try {
      return lookup.findStatic(lookup.lookupClass(), name, type);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The method is in that class", e);
    }
  }
}
