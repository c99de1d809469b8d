package io.ferrow.internal.operator;

import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/**
 * The operator's input type: the stream's own, except that a chain hands records over uncopied.
 *
 * <p>The operator turns each record into bytes at once, so Flink's defensive copy is wasted. Worse,
 * the copy is the first to meet a value of the wrong class, and fails without naming the field.
 */
final class UncopiedType<T> extends TypeInformation<T> {
  private static final long serialVersionUID = 1L;

  private final TypeInformation<T> type;

  UncopiedType(TypeInformation<T> type) {
    this.type = type;
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return new UncopiedSerializer<>(type.createSerializer(config));
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Flink 1, and gone in Flink 2.
  public TypeSerializer<T> createSerializer(ExecutionConfig config) {
    return createSerializer(config.getSerializerConfig());
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public Class<T> getTypeClass() {
    return type.getTypeClass();
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public String toString() {
    return type.toString();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof UncopiedType;
  }

  @Override
  public boolean equals(Object other) {
    return canEqual(other) && type.equals(((UncopiedType<?>) other).type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }
}
