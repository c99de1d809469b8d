package io.ferrow.internal.wire;

import io.ferrow.WireRow;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.Versions;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * A wire row's type with all its field names, then the snapshot of Flink's serializer for its Row.
 *
 * <p>Savepoints hold this class's name and layout, so every later release must keep both readable.
 */
public final class WireRowSnapshot implements TypeSerializerSnapshot<WireRow> {
  private static final int VERSION = 1;

  private TypeTree description;
  private TypeSerializerSnapshot<Object> flinks;

  /** For Flink, which then calls {@link #readSnapshot}. */
  public WireRowSnapshot() {}

  WireRowSnapshot(TypeTree description, TypeSerializerSnapshot<Object> flinks) {
    this.description = description;
    this.flinks = flinks;
  }

  @Override
  public int getCurrentVersion() {
    return VERSION;
  }

  @Override
  public void writeSnapshot(DataOutputView out) throws IOException {
    byte[] encoded = description.encode();
    out.writeInt(encoded.length);
    out.write(encoded);
    TypeSerializerSnapshot.writeVersionedSnapshot(out, flinks);
  }

  @Override
  public void readSnapshot(int version, DataInputView in, ClassLoader loader) throws IOException {
    Versions.check("the savepoint holds wire rows in format", version, VERSION);
    byte[] encoded = new byte[in.readInt()];
    in.readFully(encoded);
    description = TypeTree.decode(encoded);
    flinks = TypeSerializerSnapshot.readVersionedSnapshot(in, loader);
  }

  @Override
  public TypeSerializer<WireRow> restoreSerializer() {
    return new WireRowSerializer(new RowLayout(description, flinks.restoreSerializer(), null));
  }

  @Override
  public TypeSerializerSchemaCompatibility<WireRow> resolveSchemaCompatibility(
      TypeSerializerSnapshot<WireRow> old) {
    return old instanceof WireRowSnapshot && description.equals(((WireRowSnapshot) old).description)
        ? TypeSerializerSchemaCompatibility.compatibleAsIs()
        : TypeSerializerSchemaCompatibility.incompatible();
  }
}
