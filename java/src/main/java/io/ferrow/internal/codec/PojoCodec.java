package io.ferrow.internal.codec;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.TypeTree;
import java.lang.reflect.Field;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;

/** {@code PojoSerializer}'s layout: a header, then each field after a flag that marks null. */
final class PojoCodec extends RecordCodec {
  private static final byte NULL = 1;
  private static final byte DECLARED_CLASS = 2;

  private final Class<?> pojoClass;
  private final Instantiator instantiator;
  private final Field[] members;

  /** Null unless the class is a Java record, and until one is first made. */
  private RecordMaker recordMaker;

  PojoCodec(TypeInformation<?> type, TypeTree projection, Codecs codecs) {
    super(type, projection, codecs);
    pojoClass = type.getTypeClass();
    instantiator = new Instantiator(pojoClass);
    members = new Field[fields.length];
    for (int i = 0; i < members.length; i++) {
      members[i] = member(type, positions[i]);
    }
  }

  static Field member(TypeInformation<?> type, int position) {
    Field member = ((PojoTypeInfo<?>) type).getPojoFieldAt(position).getField();
    member.setAccessible(true);
    return member;
  }

  @Override
  public void writePresent(Object value, ByteSink out) {
    if (pojoClass.cast(value).getClass() != pojoClass) {
      throw BadValueException.uncarriable(BadValueException.cutDown(pojoClass, value));
    }
    out.writeByte(DECLARED_CLASS);
    for (int i = 0; i < fields.length; i++) {
      Object field = Fields.get(members[i], value);
      out.writeBoolean(field == null);
      if (field != null) {
        writeField(i, field, out);
      }
    }
  }

  @Override
  public void writeNull(ByteSink out) {
    out.writeByte(NULL);
  }

  @Override
  public Object read(ByteSource in) {
    if (in.readByte() == NULL) {
      return null;
    }
    Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readBoolean() ? null : fields[i].read(in);
      if (values[i] == null) {
        checkMayBeNull(i);
      }
    }
    return RecordMaker.isRecord(pojoClass) ? construct(values) : fill(values);
  }

  @Override
  public void skip(ByteSource in) {
    int start = in.position();
    byte header = in.readByte();
    if (header == NULL) {
      return;
    }
    checkArgument(header == DECLARED_CLASS, "The POJO is of a subclass");
    for (int i = 0; i < fields.length; i++) {
      if (in.readBoolean()) {
        checkMayBeNull(i);
      } else {
        fields[i].skip(in);
      }
    }
    if (RecordMaker.isRecord(pojoClass)) {
      // Its constructor may refuse the values.
      in.rewind(start);
      read(in);
    }
  }

  private void checkMayBeNull(int index) {
    Field member = members[index];
    if (member.getType().isPrimitive()) {
      throw BadValueException.uncarriable(
              "the value is null, but the field is a primitive "
                  + member.getType()
                  + "; box it, or give it a value")
          .inField(member.getName());
    }
  }

  private Object construct(Object[] values) {
    if (recordMaker == null) {
      recordMaker = new RecordMaker(pojoClass, names);
    }
    return recordMaker.make(values);
  }

  private Object fill(Object[] values) {
    Object pojo = instantiator.newInstance();
    for (int i = 0; i < values.length; i++) {
      try {
        members[i].set(pojo, values[i]);
      } catch (IllegalAccessException | IllegalArgumentException e) {
        throw BadValueException.uncarriable(e.getMessage()).inField(members[i].getName());
      }
    }
    return pojo;
  }
}
