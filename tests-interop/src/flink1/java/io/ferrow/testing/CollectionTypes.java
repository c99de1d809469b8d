package io.ferrow.testing;

import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;

/** The collection types that are particular to this major version of Flink, or else usual ones. */
public final class CollectionTypes {
  private CollectionTypes() {}

  public static List<TypeInformation<?>> around(TypeInformation<?> item, TypeInformation<?> other) {
    return List.of(Types.LIST(item), Types.MAP(item, other));
  }
}
