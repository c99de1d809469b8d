package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.tuple.Tuple0;

/** {@code TupleSerializer}'s layout: the fields alone, or one byte if there is none. */
final class TupleCodec extends RecordCodec {
  private static final byte TUPLE0 = 0x2a;

  private final Class<?> tupleClass;
  private final Instantiator instantiator;

  TupleCodec(TypeInformation<?> type, TypeTree projection, Codecs codecs) {
    super(type, projection, codecs);
    tupleClass = type.getTypeClass();
    instantiator = new Instantiator(tupleClass);
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    Tuple tuple = (Tuple) value;
    if (tuple.getArity() != fields.length) {
      throw BadValueException.mistyped(
          "the value is a Tuple"
              + tuple.getArity()
              + ", but its type declares "
              + tupleClass.getSimpleName());
    }
    if (fields.length == 0) {
      out.writeByte(TUPLE0);
    }
    for (int i = 0; i < fields.length; i++) {
      try {
        fields[i].write(tuple.getField(i), out);
      } catch (BadValueException e) {
        throw e.inField(names.get(i));
      }
    }
  }

  @Override
  public Object read(ByteSource in) {
    if (fields.length == 0) {
      in.skip(1);
      return Tuple0.INSTANCE;
    }
    Tuple tuple = (Tuple) instantiator.newInstance();
    for (int i = 0; i < fields.length; i++) {
      tuple.setField(fields[i].read(in), i);
    }
    return tuple;
  }

  @Override
  public void skip(ByteSource in) {
    if (fields.length == 0) {
      in.skip(1);
    }
    for (Codec field : fields) {
      field.skip(in);
    }
  }
}
