package io.ferrow.testing;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.PojoField;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;

/** Like Flink's {@code AvroTypeInfo}: it describes a POJO, but has another serializer. */
public final class AvroLike extends PojoTypeInfo<AvroLike.Tally> {
  private static final long serialVersionUID = 1L;

  /** The class of the values. */
  public static class Tally {
    public String word = "a";
    public long n = 2;
  }

  public AvroLike() {
    super(Tally.class, fields());
  }

  private static List<PojoField> fields() {
    return Stream.of(Tally.class.getFields())
        .map(field -> new PojoField(field, TypeInformation.of(field.getType())))
        .collect(Collectors.toList());
  }

  @Override
  public TypeSerializer<Tally> createSerializer(SerializerConfig config) {
    return Types.GENERIC(Tally.class).createSerializer(config);
  }
}
