package io.ferrow.internal.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;

/** Makes Java records through their canonical constructor. By reflection, as this is Java 11. */
final class RecordMaker {
  private final Constructor<?> constructor;

  /** For each of the constructor's parameters, its field's position in Flink's sorted order. */
  private final int[] positions;

  RecordMaker(Class<?> type, List<String> fieldNames) {
    try {
      Object[] components = (Object[]) call(type, "getRecordComponents");
      Class<?>[] parameters = new Class<?>[components.length];
      positions = new int[components.length];
      for (int i = 0; i < components.length; i++) {
        parameters[i] = (Class<?>) call(components[i], "getType");
        positions[i] = fieldNames.indexOf(call(components[i], "getName"));
      }
      constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Every record has components and their constructor", e);
    }
  }

  static boolean isRecord(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return parent != null && parent.getName().equals("java.lang.Record");
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  /** Takes the fields in Flink's order. */
  Object make(Object[] values) {
    try {
      return constructor.newInstance(Arrays.stream(positions).mapToObj(i -> values[i]).toArray());
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      // Its message is likely to quote the value.
      String place =
          Arrays.stream(cause.getStackTrace())
              .filter(frame -> frame.getClassName().equals(constructor.getName()))
              .findFirst()
              .map(frame -> " at " + frame)
              .orElse("");
      throw BadValueException.uncarriable(
          "the constructor of "
              + constructor.getName()
              + " threw "
              + cause.getClass().getName()
              + place);
    }
  }
}
