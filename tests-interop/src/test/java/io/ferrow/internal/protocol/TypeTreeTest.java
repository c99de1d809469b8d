package io.ferrow.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.Bridge.Conversion;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TypeTreeTest {
  /** A type of each sort, in the order of the tags. */
  private static final String TYPES =
      """
      Boolean; Byte; Short; Integer; Long; Float; Double; Character; String; int[];
      BasicArrayTypeInfo<Long>; ObjectArrayTypeInfo<List<Long>>; List<Long>; Map<Long, Long>;
      Java Tuple1<Long>; Row(a: Long); PojoType<a.B, fields = [c: Long]>; PickledByteArrayTypeInfo;
      GenericType<a.B>; CustomType<a.B>; Void; BigInteger; BigDecimal; Date; Time; Timestamp; Instant;
      LocalDate; LocalTime; LocalDateTime; EnumTypeInfo<a.B>; Either <Long, Long>; Multiset<Long>;
      Set<Long>; NullableList<Long>; NullableSet<Long>; NullableMap<Long, Long>; DECIMAL(9, 2);
      LegacyRow(a: Long)
      """;

  @Test
  void eachTagIsTheOneThatRustGivesItsType() {
    assertThat(Stream.of(TYPES.split(";")))
        .map(text -> Bridge.convert(Conversion.PARSE_TYPE, new byte[0], text.getBytes(UTF_8), 0))
        .map(tree -> TypeTree.decode(tree).tag())
        .containsExactly(TypeTree.Tag.values());
  }
}
