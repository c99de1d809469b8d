package io.ferrow.internal.state;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.state.ttl.TtlStateFactory;
import org.apache.flink.util.StateMigrationException;

/**
 * Flink's serializer for a state's new type, which reads the old one until the state is migrated.
 *
 * <p>Flink takes one serializer for each state, and refuses one that does not fit the savepoint.
 * This one claims to fit, and so learns how the values were written. No snapshot ever names it.
 */
final class MigratingSerializer extends TypeSerializer<Object> {
  private static final long serialVersionUID = 1L;

  private enum Phase {
    REGISTERING,
    MIGRATING,
    DONE
  }

  private final TypeSerializer<Object> declared;

  /** Its duplicates share these two. */
  private final AtomicReference<Phase> phase;

  private final AtomicReference<TypeSerializerSnapshot<Object>> saved;
  private final transient Thread task;
  private transient TypeSerializer<Object> savedReader;

  MigratingSerializer(TypeSerializer<Object> declared) {
    this(
        declared,
        new AtomicReference<>(Phase.REGISTERING),
        new AtomicReference<>(),
        Thread.currentThread());
  }

  private MigratingSerializer(
      TypeSerializer<Object> declared,
      AtomicReference<Phase> phase,
      AtomicReference<TypeSerializerSnapshot<Object>> saved,
      Thread task) {
    this.task = task;
    this.declared = declared;
    this.phase = phase;
    this.saved = saved;
  }

  void startMigration() {
    phase.set(Phase.MIGRATING);
  }

  void endMigration() {
    phase.set(Phase.DONE);
  }

  @Override
  public Object deserialize(DataInputView in) throws IOException {
    if (phase.get() == Phase.DONE) {
      return declared.deserialize(in);
    }
    if (Thread.currentThread() != task) {
      // RocksDB's filter is looking for the end of a list's expired elements, and the list may be
      // of either type. With no input left and none read, it keeps the list as it is.
      ((DataInputDeserializer) in).setBuffer(new byte[0]);
      return null;
    }
    if (savedReader == null) {
      savedReader = saved.get().restoreSerializer();
    }
    return savedReader.deserialize(in);
  }

  @Override
  public Object deserialize(Object reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void serialize(Object value, DataOutputView out) throws IOException {
    if (phase.get() == Phase.REGISTERING) {
      // Flink is rewriting the old values itself, as Flink 2 does for a new TTL.
      throw new IOException(new StateMigrationException("The type has changed too"));
    }
    declared.serialize(value, out);
  }

  @Override
  public TypeSerializerSnapshot<Object> snapshotConfiguration() {
    return phase.get() == Phase.REGISTERING ? new Claim() : declared.snapshotConfiguration();
  }

  @Override
  public TypeSerializer<Object> duplicate() {
    return phase.get() == Phase.DONE
        ? declared.duplicate()
        : new MigratingSerializer(declared.duplicate(), phase, saved, task);
  }

  @Override
  public boolean isImmutableType() {
    return declared.isImmutableType();
  }

  @Override
  public Object createInstance() {
    return declared.createInstance();
  }

  @Override
  public Object copy(Object from) {
    return declared.copy(from);
  }

  @Override
  public Object copy(Object from, Object reuse) {
    return declared.copy(from, reuse);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    declared.copy(in, out);
  }

  /** With a fixed length, RocksDB's filter would step through old elements by the new one. */
  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MigratingSerializer && ((MigratingSerializer) other).phase == phase;
  }

  @Override
  public int hashCode() {
    return declared.hashCode();
  }

  /** Fits any saved values but those that have a timestamp for a TTL round them. */
  private final class Claim implements TypeSerializerSnapshot<Object> {
    @Override
    public TypeSerializerSchemaCompatibility<Object> resolveSchemaCompatibility(
        TypeSerializerSnapshot<Object> old) {
      if (TtlStateFactory.TtlSerializerSnapshot.class.isInstance(old)) {
        return TypeSerializerSchemaCompatibility.incompatible();
      }
      saved.set(old);
      return TypeSerializerSchemaCompatibility.compatibleAsIs();
    }

    @Override
    public TypeSerializer<Object> restoreSerializer() {
      return MigratingSerializer.this;
    }

    @Override
    public int getCurrentVersion() {
      throw neverStored();
    }

    @Override
    public void writeSnapshot(DataOutputView out) {
      throw neverStored();
    }

    @Override
    public void readSnapshot(int version, DataInputView in, ClassLoader loader) {
      throw neverStored();
    }

    private IllegalStateException neverStored() {
      return new IllegalStateException("A state is migrated before any snapshot");
    }
  }
}
