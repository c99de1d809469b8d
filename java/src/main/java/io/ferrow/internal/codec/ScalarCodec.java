package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;

/** The scalars, named as their tags are. Each has a class of its own, so the JIT can inline it. */
enum ScalarCodec implements Codec {
  BOOLEAN(1) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeBoolean((Boolean) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readBoolean();
    }
  },
  BYTE(Byte.BYTES) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeByte((Byte) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readByte();
    }
  },
  SHORT(Short.BYTES) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeShort((Short) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readShort();
    }
  },
  INTEGER(Integer.BYTES) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeInt((Integer) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readInt();
    }
  },
  LONG(Long.BYTES) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeLong((Long) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readLong();
    }
  },
  FLOAT(Float.BYTES) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeFloat((Float) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readFloat();
    }
  },
  DOUBLE(Double.BYTES) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeDouble((Double) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readDouble();
    }
  },
  CHARACTER(Character.BYTES) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      out.writeChar((Character) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readChar();
    }
  },
  STRING(0) {
    @Override
    public void writePresent(Object value, ByteSink out) {
      Strings.write((String) value, out);
    }

    @Override
    public void writeNull(ByteSink out) {
      out.writeByte(Strings.NULL);
    }

    @Override
    public Object read(ByteSource in) {
      return Strings.read(in);
    }

    @Override
    public void skip(ByteSource in) {
      Strings.skip(in);
    }
  };

  /** Zero if it varies. */
  final int width;

  ScalarCodec(int width) {
    this.width = width;
  }

  @Override
  public void skip(ByteSource in) {
    in.skip(width);
  }
}
