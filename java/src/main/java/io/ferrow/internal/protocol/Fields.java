package io.ferrow.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The body of a control message: fields that each have a name and a length, so that a reader can
 * step over those that it does not know. A name may come several times.
 */
final class Fields {
  private final Map<String, List<byte[]>> values = new HashMap<>();

  /** Takes all that is left of {@code in}. */
  Fields(ByteSource in) {
    while (in.remaining() > 0) {
      values.computeIfAbsent(in.readText(), name -> new ArrayList<>()).add(in.readBytes());
    }
  }

  /** A flag is set by being there. */
  boolean has(String name) {
    return values.containsKey(name);
  }

  <T> List<T> all(String name, Function<ByteSource, T> read) {
    return values.getOrDefault(name, List.of()).stream()
        .map(value -> read.apply(new ByteSource(value)))
        .collect(Collectors.toList());
  }

  <T> T one(String name, Function<ByteSource, T> read) {
    return all(name, read).get(0);
  }

  <T> T orNull(String name, Function<ByteSource, T> read) {
    return has(name) ? one(name, read) : null;
  }

  String text(String name) {
    return one(name, in -> new String(in.array(), UTF_8));
  }

  /** The constant that the field names in lower case. */
  <E extends Enum<E>> E choice(String name, Class<E> choices) {
    return Enum.valueOf(choices, text(name).toUpperCase(Locale.ROOT));
  }

  /** Writes a field whose value is what {@code value} adds to {@code out}. */
  static void write(ByteSink out, String name, Runnable value) {
    out.writeText(name);
    int lengthAt = out.claim(Integer.BYTES);
    value.run();
    out.setLength(lengthAt);
  }

  static void writeBytes(ByteSink out, String name, byte[] value) {
    out.writeText(name);
    out.writeBytes(value);
  }

  static void writeText(ByteSink out, String name, String text) {
    writeBytes(out, name, ByteSink.utf8(text));
  }

  static void writeInt(ByteSink out, String name, int value) {
    write(out, name, () -> out.writeInt(value));
  }

  /** Writes nothing for null. */
  static void writeLong(ByteSink out, String name, Long value) {
    if (value != null) {
      write(out, name, () -> out.writeLong(value));
    }
  }

  static void writeChoice(ByteSink out, String name, Enum<?> chosen) {
    writeText(out, name, chosen.name().toLowerCase(Locale.ROOT));
  }

  static void writeFlag(ByteSink out, String name, boolean isSet) {
    if (isSet) {
      write(out, name, () -> {});
    }
  }

  /** Writes nothing for null. */
  static void writeType(ByteSink out, String name, TypeTree type) {
    if (type != null) {
      writeBytes(out, name, type.encode());
    }
  }
}
