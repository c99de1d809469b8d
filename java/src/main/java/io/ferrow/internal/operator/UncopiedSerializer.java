package io.ferrow.internal.operator;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** The serializer of an {@link UncopiedType}: the stream's own, but a copy is the record itself. */
final class UncopiedSerializer<T> extends TypeSerializer<T> {
  private static final long serialVersionUID = 1L;

  private final TypeSerializer<T> serializer;

  UncopiedSerializer(TypeSerializer<T> serializer) {
    this.serializer = serializer;
  }

  @Override
  public T copy(T from) {
    return from;
  }

  @Override
  public T copy(T from, T reuse) {
    return from;
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    serializer.copy(source, target);
  }

  @Override
  public boolean isImmutableType() {
    return serializer.isImmutableType();
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return new UncopiedSerializer<>(serializer.duplicate());
  }

  @Override
  public T createInstance() {
    return serializer.createInstance();
  }

  @Override
  public int getLength() {
    return serializer.getLength();
  }

  @Override
  public void serialize(T record, DataOutputView target) throws IOException {
    serializer.serialize(record, target);
  }

  @Override
  public T deserialize(DataInputView source) throws IOException {
    return serializer.deserialize(source);
  }

  @Override
  public T deserialize(T reuse, DataInputView source) throws IOException {
    return serializer.deserialize(reuse, source);
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    return serializer.snapshotConfiguration();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof UncopiedSerializer
        && serializer.equals(((UncopiedSerializer<?>) other).serializer);
  }

  @Override
  public int hashCode() {
    return serializer.hashCode();
  }
}
