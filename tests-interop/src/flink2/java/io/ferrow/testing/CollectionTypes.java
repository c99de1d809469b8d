package io.ferrow.testing;

import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.NullableListTypeInfo;
import org.apache.flink.api.java.typeutils.NullableMapTypeInfo;
import org.apache.flink.api.java.typeutils.NullableSetTypeInfo;

/** The collection types that are particular to this major version of Flink, or else usual ones. */
public final class CollectionTypes {
  private CollectionTypes() {}

  public static List<TypeInformation<?>> around(TypeInformation<?> item, TypeInformation<?> other) {
    return List.of(
        Types.SET(item),
        new NullableListTypeInfo<>(item),
        new NullableSetTypeInfo<>(item),
        new NullableMapTypeInfo<>(item, other),
        new NullableMapTypeInfo<>(other, item));
  }
}
