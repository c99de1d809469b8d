package io.ferrow.internal.types;

import static io.ferrow.internal.types.StructRows.findInterchangeable;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.typeinfo.python.PickledByteArrayTypeInfo;
import org.junit.jupiter.api.Test;

class StructRowsTest {
  private static TypeInformation<?> pair(TypeInformation<?> x, TypeInformation<?> y) {
    return StructRows.of(List.of("x", "y"), new TypeInformation<?>[] {x, y});
  }

  @Test
  void rowsThatDifferOnlyInTheirOwnOrderCouldTradePlaces() {
    assertThat(findInterchangeable(pair(pair(Types.INT, Types.LONG), pair(Types.LONG, Types.INT))))
        .contains("x and y");
    assertThat(findInterchangeable(pair(pair(Types.INT, Types.LONG), pair(Types.LONG, Types.BYTE))))
        .isEmpty();
  }

  @Test
  void theSerializersDecide() {
    TypeInformation<?> bytes = Types.PRIMITIVE_ARRAY(Types.BYTE);
    assertThat(
            findInterchangeable(pair(bytes, PickledByteArrayTypeInfo.PICKLED_BYTE_ARRAY_TYPE_INFO)))
        .isPresent();
    assertThat(findInterchangeable(pair(bytes, Types.PRIMITIVE_ARRAY(Types.INT)))).isEmpty();
    assertThat(findInterchangeable(pair(Types.LIST(Types.INT), Types.LIST(Types.LONG)))).isEmpty();
  }
}
