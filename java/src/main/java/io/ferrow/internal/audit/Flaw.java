package io.ferrow.internal.audit;

import io.ferrow.internal.protocol.WireType;
import io.ferrow.internal.protocol.WireType.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;

/** Something wrong with one part of a type. */
final class Flaw {
  /** Empty for the type as a whole. */
  final String path;

  /** The same for as long as a value is passed on. */
  final String problem;

  final String fix;

  private Flaw(String path, String problem, String fix) {
    this.path = path;
    this.problem = problem;
    this.fix = fix;
  }

  /** Takes whether the type is a key's, and whether the job forces Kryo on POJOs. */
  static List<Flaw> of(WireType type, boolean isKey, boolean forcesKryo) {
    List<Flaw> flaws = new ArrayList<>();
    gather(type, "", isKey, forcesKryo, flaws);
    return flaws;
  }

  private static void gather(
      WireType type, String path, boolean isKey, boolean forcesKryo, List<Flaw> flaws) {
    if (type.tag() == Tag.PICKLED) {
      String option = isKey ? "key_type=" : "output_type=";
      flaws.add(new Flaw(path, "pickle", "declare it with " + option));
    } else if (type.tag() == Tag.KRYO) {
      flaws.add(new Flaw(path, "Kryo for " + type.label(), kryoFix(type.label(), isKey)));
    } else if (type.tag() == Tag.POJO && forcesKryo) {
      flaws.add(new Flaw(path, "Kryo for " + type.label(), "turn pipeline.force-kryo off"));
      return;
    } else if (type.tag() == Tag.ROW && hasDefaultNames(type)) {
      flaws.add(new Flaw(path, "Row with default names", "name its fields with Types.ROW_NAMED"));
    }
    for (int i = 0; i < type.parts().size(); i++) {
      gather(type.parts().get(i), pathOf(type, i, path), isKey, forcesKryo, flaws);
    }
  }

  private static String kryoFix(String className, boolean isKey) {
    String place = isKey ? "in keyBy(selector, type)" : "with .returns(...)";
    if (className.equals(Row.class.getName())) {
      return "declare Types.ROW_NAMED(...) " + place;
    }
    return className.startsWith("java.")
        ? "declare its type " + place + ", or use one that Flink knows"
        : "make it a POJO, or declare its type " + place;
  }

  private static boolean hasDefaultNames(WireType row) {
    List<String> names = row.names();
    return !names.isEmpty()
        && IntStream.range(0, names.size()).allMatch(i -> names.get(i).equals("f" + i));
  }

  /** The fields that a union reads under the name of another, given the type that it keeps. */
  static List<Flaw> inUnion(WireType stream, WireType kept, String path) {
    List<Flaw> flaws = new ArrayList<>();
    for (int i = 0; i < Math.min(stream.parts().size(), kept.parts().size()); i++) {
      String name = stream.names().get(i);
      String readAs = kept.names().get(i);
      String part = pathOf(stream, i, path);
      if (!name.equals(readAs)
          && (kept.names().contains(name) || stream.names().contains(readAs))) {
        flaws.add(
            new Flaw(part, "a union reads it as " + readAs, "map the streams to one type first"));
      }
      flaws.addAll(inUnion(stream.parts().get(i), kept.parts().get(i), part));
    }
    return flaws;
  }

  private static String pathOf(WireType type, int part, String path) {
    String dot = path.isEmpty() ? "" : path + ".";
    switch (type.tag()) {
      case ROW:
      case POJO:
        return dot + type.names().get(part);
      case TUPLE:
        return dot + "f" + part;
      case EITHER:
        return dot + (part == 0 ? "left" : "right");
      case MAP:
      case NULLABLE_MAP:
        return path + "[]." + (part == 0 ? "key" : "value");
      default:
        return path + "[]";
    }
  }
}
