package io.ferrow.internal.audit;

import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.Row;

/** Something wrong with one part of a type. */
final class Flaw {
  /** What has the type, with how to declare it in Java and in Python. */
  enum Place {
    OUTPUT("with .returns(...)", "with output_type="),
    SOURCE("with .returns(...)", "with type_info="),
    SIDE_OUTPUT("in its OutputTag", "with type_info= in its OutputTag"),
    KEY("in keyBy(selector, type)", "with key_type=");

    private final String inJava;
    private final String inPython;

    Place(String inJava, String inPython) {
      this.inJava = inJava;
      this.inPython = inPython;
    }
  }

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

  /** Takes whether the job forces Kryo on POJOs. */
  static List<Flaw> of(TypeTree type, Place place, boolean forcesKryo) {
    List<Flaw> flaws = new ArrayList<>();
    gather(type, "", place, forcesKryo, flaws);
    return flaws;
  }

  /** This flaw, as passed on from where it must be mended. */
  Flaw from(Flaw origin) {
    return new Flaw(path, problem, origin.fix);
  }

  private static void gather(
      TypeTree type, String path, Place place, boolean forcesKryo, List<Flaw> flaws) {
    if (type.tag() == Tag.PICKLED) {
      flaws.add(new Flaw(path, "pickle", "declare it " + place.inPython));
    } else if (type.tag() == Tag.KRYO) {
      flaws.add(new Flaw(path, "Kryo for " + type.label(), kryoFix(type.label(), place.inJava)));
    } else if (type.tag() == Tag.POJO && forcesKryo) {
      flaws.add(new Flaw(path, "Kryo for " + type.label(), "turn pipeline.force-kryo off"));
      return;
    } else if (type.tag() == Tag.ROW && FlinkTypes.areDefaultNames(type.names())) {
      flaws.add(new Flaw(path, "Row with default names", "name its fields with Types.ROW_NAMED"));
    }
    for (int i = 0; i < type.parts().size(); i++) {
      gather(type.parts().get(i), pathOf(type, i, path), place, forcesKryo, flaws);
    }
  }

  private static String kryoFix(String className, String place) {
    if (className.equals(Row.class.getName())) {
      return "declare Types.ROW_NAMED(...) " + place;
    }
    return className.startsWith("java.")
        ? "declare its type " + place + ", or use one that Flink knows"
        : "make it a POJO, or declare its type " + place;
  }

  /** The fields that a union reads under the name of another, given the type that it keeps. */
  static List<Flaw> inUnion(TypeTree stream, TypeTree kept, String path) {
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

  private static String pathOf(TypeTree type, int part, String path) {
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
