package io.ferrow.internal.state;

import io.ferrow.FerrowException;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Stores unfinished records as bytes that only a Rust operator can restore.
 *
 * <p>Any other operator would keep the state unread, and so lose the records. But Flink reads all
 * operator state as it restores, which lets this refuse.
 */
public final class UnfinishedSerializer extends TypeSerializerSingleton<byte[]> {
  private static final long serialVersionUID = 1L;
  private static final BytePrimitiveArraySerializer BYTES = BytePrimitiveArraySerializer.INSTANCE;

  /** A task restores its operators one by one, on its own thread. */
  private static final ThreadLocal<Boolean> IS_EXPECTED = new ThreadLocal<>();

  /** Says whether this thread is now restoring a Rust operator. */
  public static void expect(boolean isRust) {
    if (isRust) {
      IS_EXPECTED.set(true);
    } else {
      IS_EXPECTED.remove();
    }
  }

  @Override
  public byte[] deserialize(DataInputView source) throws IOException {
    if (IS_EXPECTED.get() == null) {
      throw new FerrowException(
          "The snapshot holds records that a slow Rust function had not finished, and this operator"
              + " would lose them. "
              + UnfinishedRecords.REMEDY);
    }
    return BYTES.deserialize(source);
  }

  @Override
  public byte[] deserialize(byte[] reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public void serialize(byte[] bytes, DataOutputView target) throws IOException {
    BYTES.serialize(bytes, target);
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public byte[] createInstance() {
    return BYTES.createInstance();
  }

  @Override
  public byte[] copy(byte[] from) {
    return from;
  }

  @Override
  public byte[] copy(byte[] from, byte[] reuse) {
    return from;
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    BYTES.copy(source, target);
  }

  @Override
  public int getLength() {
    return BYTES.getLength();
  }

  @Override
  public TypeSerializerSnapshot<byte[]> snapshotConfiguration() {
    return new OnlyForRustFunctions();
  }

  /** Snapshots hold this class's name, which is all that a job without Ferrow is told. */
  public static final class OnlyForRustFunctions extends SimpleTypeSerializerSnapshot<byte[]> {
    public OnlyForRustFunctions() {
      super(UnfinishedSerializer::new);
    }
  }
}
