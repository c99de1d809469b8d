package io.ferrow.internal.codec;

import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.lang.reflect.Constructor;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** What Rows, Tuples and POJOs share: the fields in the bytes, and where each is in the type. */
abstract class RecordCodec implements Codec {
  /** The names of all the type's fields. */
  final List<String> names;

  /** For each field in the bytes, its position in the type. */
  final int[] positions;

  /** For each field in the bytes, its codec. */
  final Codec[] fields;

  RecordCodec(TypeInformation<?> type, TypeTree projection, Codecs codecs) {
    names = FlinkTypes.fieldNames(type);
    List<TypeInformation<?>> types = FlinkTypes.partsOf(type);
    positions = new int[projection.parts().size()];
    fields = new Codec[positions.length];
    for (int i = 0; i < fields.length; i++) {
      positions[i] = projection.tag() == Tag.TUPLE ? i : names.indexOf(projection.names().get(i));
      fields[i] = codecs.of(types.get(positions[i]), projection.parts().get(i));
    }
  }

  /** Makes empty instances of a class, as Flink does for Tuples and POJOs. */
  static final class Instantiator {
    private final Class<?> type;
    private Constructor<?> constructor;

    Instantiator(Class<?> type) {
      this.type = type;
    }

    Object newInstance() {
      try {
        if (constructor == null) {
          constructor = type.getConstructor();
        }
        return constructor.newInstance();
      } catch (ReflectiveOperationException e) {
        throw BadValueException.uncarriable("cannot make a " + type.getName() + ": " + e);
      }
    }
  }
}
