package io.ferrow.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;
import io.ferrow.WireRow;
import io.ferrow.internal.codec.BadValueException;
import io.ferrow.internal.codec.ClassCheck;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.codec.RowCodec;
import io.ferrow.internal.codec.RowPositions;
import io.ferrow.internal.codec.SerializerCodec;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.Descriptions;
import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.types.Row;

/** What the wire rows of one type share. Any number of threads may use it. */
public final class RowLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  final TypeTree description;
  final TypeSerializer<Object> flinks;

  /** Null, as is the codec, for rows restored to the heap. A snapshot gives only a serializer. */
  private final TypeInformation<Row> type;

  private final transient RowCodec codec;
  private final transient RowPositions positions;
  private final transient ByteSink sink = new ByteSink();

  /** Interned, so that comparing two layouts for each record costs nothing. */
  private final transient String identity;

  RowLayout(TypeTree description, TypeSerializer<Object> flinks, TypeInformation<Row> type) {
    this.description = description;
    this.flinks = flinks;
    this.type = type;
    codec = type == null ? null : (RowCodec) new Codecs().of(type);
    positions = new RowPositions(description.names());
    identity = new String(description.encode(), ISO_8859_1).intern();
  }

  public static RowLayout of(TypeInformation<Row> type) {
    TypeTree description = Descriptions.describeSerialized(type);
    if (description.tag() != Tag.ROW) {
      throw new SchemaMismatchException(
          "A wire row needs a type from Types.ROW_NAMED, and this is " + type);
    }
    checkFields(description, "");
    return new RowLayout(description, new Codecs().serializer(type), type);
  }

  private static void checkFields(TypeTree type, String path) {
    if (type.tag() == Tag.KRYO || type.tag() == Tag.UNSUPPORTED || type.tag() == Tag.TABLE) {
      String kind = type.tag() == Tag.KRYO ? "Kryo for " : "";
      throw new SchemaMismatchException(
          String.format(
              "A wire row cannot hold field %s, which is %s%s; declare it with one of Flink's"
                  + " Types, or keep the stream as Rows",
              path.substring(1), kind, type.label()));
    }
    for (int i = 0; i < type.parts().size(); i++) {
      String name = type.names().get(i);
      checkFields(type.parts().get(i), name.isEmpty() ? path : path + "." + name);
    }
  }

  private Object readResolve() {
    return new RowLayout(description, flinks, type);
  }

  /**
   * Takes over bytes from outside.
   *
   * @throws IllegalArgumentException unless they are exactly one Row of this type
   */
  public WireRow check(byte[] bytes) {
    ByteSource in = new ByteSource(bytes);
    try {
      codec.skip(in);
    } catch (BadValueException e) {
      throw misfit(in, e.getMessage(), e);
    } catch (RuntimeException e) {
      throw misfit(in, "they end too soon, or have another type", e);
    }
    if (in.remaining() > 0) {
      throw misfit(in, "bytes are left over", null);
    }
    return new RowBytes(this, bytes);
  }

  private static IllegalArgumentException misfit(ByteSource in, String problem, Throwable cause) {
    return new IllegalArgumentException("byte " + in.position() + ": " + problem, cause);
  }

  /** Only the codec's writing keeps state. */
  public synchronized WireRow encode(Row row) {
    sink.truncate(0);
    try {
      codec.write(row, sink);
    } catch (BadValueException | ClassCastException e) {
      String problem =
          ClassCheck.explain(type, row).map(Throwable::getMessage).orElse(e.getMessage());
      throw new FerrowException("The Row does not fit its wire row's type: " + problem);
    }
    return new RowBytes(this, sink.toArray());
  }

  /** The row's own array, which must not be changed or let out. */
  public byte[] bytesOf(WireRow row) {
    RowBytes own = (RowBytes) row;
    if (own == null || !equals(own.layout)) {
      throw new FerrowException(
          String.format(
              "The wire row is %s, where a %s is declared; mend the declared type, or convert the"
                  + " row",
              own == null ? "null" : "a " + own.layout, this));
    }
    return own.bytes;
  }

  Row decode(byte[] bytes) {
    if (codec != null) {
      return (Row) codec.read(new ByteSource(bytes));
    }
    Object unnamed = new SerializerCodec(flinks.duplicate()).read(new ByteSource(bytes));
    return (Row) RowNames.restore(unnamed, description);
  }

  Object decodeField(String name, byte[] bytes) {
    Integer position = positions.of(name);
    if (position == null) {
      throw new IllegalArgumentException(
          "The wire row has no field " + name + ". It has " + description.names());
    }
    return codec == null
        ? decode(bytes).getField(position)
        : codec.readField(position, new ByteSource(bytes));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RowLayout && identity.equals(((RowLayout) other).identity);
  }

  @Override
  public int hashCode() {
    return identity.hashCode();
  }

  @Override
  public String toString() {
    return "Wire" + (type == null ? "Row" + description.names() : type);
  }
}
