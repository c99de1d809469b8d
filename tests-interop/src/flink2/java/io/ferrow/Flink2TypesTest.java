package io.ferrow;

import static io.ferrow.testing.Corpus.holds;
import static io.ferrow.testing.Corpus.map;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.streamOf;
import static io.ferrow.testing.Harness.run;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.NullableListTypeInfo;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.bitmap.Bitmap;
import org.apache.flink.types.variant.Variant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The types that only Flink 2 has. */
@Tag("portable")
@Tag("corpus")
@Tag("operator")
class Flink2TypesTest {
  /** Flink 1 would use Kryo for each field. */
  public record Basket(List<Integer> items, Set<String> labels, Map<Integer, Long> stock) {}

  private static final TypeInformation<Basket> BASKET = TypeInformation.of(Basket.class);
  private static final Basket FULL =
      new Basket(asList(1, null), new LinkedHashSet<>(asList("a", null)), map(null, 1L, 2, null));
  private static final Basket NULLS = new Basket(null, null, null);

  @Test
  void theCorpus() throws IOException {
    holds("flink2-basket", BASKET, FULL, NULLS);
    holds("flink2-set", Types.SET(Types.STRING), Set.of(), FULL.labels());
    holds(
        "flink2-nested-lists",
        new NullableListTypeInfo<>(new NullableListTypeInfo<>(Types.INT)),
        null,
        asList(null, FULL.items()));
  }

  @Test
  void extractedCollectionsGoThroughTheOperator() throws Exception {
    assertThat(run(function("echo_basket").returning(BASKET), BASKET, FULL, NULLS))
        .containsExactly(FULL, NULLS);
  }

  @Test
  void variantsAndBitmapsPassThroughIntoARowAndBack() throws Exception {
    DataType variant = DataTypes.VARIANT();
    TypeInformation<Row> type =
        ExternalTypeInfo.of(
            DataTypes.ROW(
                DataTypes.FIELD("id", DataTypes.BIGINT()),
                DataTypes.FIELD("first", variant),
                DataTypes.FIELD("second", DataTypes.ARRAY(DataTypes.BITMAP()))));
    Variant first = Variant.newBuilder().object().add("key", Variant.newBuilder().of(7)).build();
    Bitmap[] second = {Bitmap.fromArray(new int[] {1, 5}), null};
    RustFunction renumber = function("renumber");
    assertThat(run(renumber, type, Row.of(1L, first, second)))
        .containsExactly(Row.of(2L, first, second));
    TypeInformation<Row> row = renumber.<Row>applyTo(streamOf(type)).getType();
    assertThat(run(renumber.returning(type), row, Row.of(2L, first, second)))
        .containsExactly(Row.of(3L, first, second));
    assertThat(RustCodec.of(ExternalTypeInfo.of(variant)).typeText()).startsWith("CustomType");
  }

  @Test
  void aVariantColumnMayBeLeftUnread() throws Exception {
    TypeInformation<Row> type =
        ExternalTypeInfo.of(
            DataTypes.ROW(
                DataTypes.FIELD("extra", DataTypes.VARIANT()),
                DataTypes.FIELD("word", DataTypes.STRING()),
                DataTypes.FIELD("n", DataTypes.BIGINT())));
    Row in = Row.of(Variant.newBuilder().of("anything"), "a", 1L);
    assertThat(run(function("tenfold"), type, in)).containsExactly(Row.of("a", 10L));
  }
}
