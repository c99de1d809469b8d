package io.ferrow.internal.state;

import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Start;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.Descriptions;
import io.ferrow.internal.types.FlinkTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;

/**
 * Turns keys into bytes for Rust, which tells them apart by those, and back into keys.
 *
 * <p>Most keys are equal just when their bytes are. Any other, such as a POJO, is told apart here
 * as the backend does it, and is kept under a number that ends its bytes.
 */
public final class Keys implements BiConsumer<Object, ByteSink> {
  /** The keys that are kept here take room on the heap, which no budget covers. */
  private static final int MOST_NUMBERED = 1 << 18;

  private final KeyedStateBackend<Object> backend;
  private final Codec codec;

  /** Null if the bytes say it all. */
  private final Numbering numbering;

  private List<Object> byNumber = new ArrayList<>();

  /** Null if the backend goes by {@code equals}. */
  private final TypeSerializer<Object> serializer;

  private final DataOutputSerializer bytes = new DataOutputSerializer(64);

  /**
   * Takes the part of the keys' type that Rust reads.
   *
   * @param arePacked whether Rust has made the keys for a shuffle, which it does only for plain
   *     ones
   */
  public Keys(
      KeyedStateBackend<Object> backend,
      TypeInformation<?> type,
      TypeTree projection,
      boolean arePacked,
      Codecs codecs) {
    this.backend = backend;
    codec = codecs.of(type, projection);
    boolean goesByBytes =
        arePacked || isPlain(type) && projection.equals(Descriptions.describe(type));
    numbering = goesByBytes || Backends.isSorted(backend) ? null : new Numbering();
    serializer = Backends.holdsObjects(backend) ? null : backend.getKeySerializer().duplicate();
  }

  /**
   * Whether a key that is made from another's bytes equals it, and no key with other bytes does.
   */
  private static boolean isPlain(TypeInformation<?> type) {
    Tag tag = FlinkTypes.tagOf(type);
    return tag.isPrimitiveOrString()
        || tag == Tag.TUPLE
            && type.getTypeClass() == Tuple.getTupleClass(type.getArity())
            && FlinkTypes.partsOf(type).stream().allMatch(Keys::isPlain);
  }

  void describe(Start start) {
    start.isSorted = Backends.isSorted(backend);
    start.keySuffix = numbering == null ? 0 : Integer.BYTES;
  }

  /** Whether Rust must forget the keys, so that this can. */
  boolean isFull() {
    return byNumber.size() > MOST_NUMBERED;
  }

  /** Writes a key. */
  @Override
  public void accept(Object key, ByteSink out) {
    if (numbering == null) {
      codec.write(key, out);
      return;
    }
    int number = numbering.numberOf(serializer == null ? key : bytesOf(key));
    if (number == byNumber.size()) {
      byNumber.add(serializer == null ? key : copyOf(key));
    }
    codec.write(byNumber.get(number), out);
    out.writeInt(number);
  }

  private ByteBuffer bytesOf(Object key) {
    bytes.clear();
    try {
      serializer.serialize(key, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteBuffer.wrap(bytes.getCopyOfBuffer());
  }

  /** With such a backend a selector may reuse its key. A copy must stay in the same key group. */
  private Object copyOf(Object key) {
    Object copy = serializer.copy(key);
    return copy.hashCode() == key.hashCode() ? copy : key;
  }

  /** Makes the key in the next bytes the backend's current key. */
  void select(ByteSource in, int length) {
    backend.setCurrentKey(read(in, length));
  }

  /** Reads a key that Rust has been given, and has not yet forgotten. */
  public Object read(ByteSource in, int length) {
    if (numbering == null) {
      return codec.read(in);
    }
    in.skip(length - Integer.BYTES);
    return byNumber.get(in.readInt());
  }

  /** Forgets the keys, once Rust has. */
  void clear() {
    if (!byNumber.isEmpty()) {
      byNumber = new ArrayList<>();
      numbering.clear();
    }
  }
}
