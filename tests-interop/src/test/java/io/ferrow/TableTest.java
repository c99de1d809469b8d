package io.ferrow;

import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.streamOf;
import static io.ferrow.testing.Harness.run;
import static org.apache.flink.table.api.DataTypes.ARRAY;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.DECIMAL;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.RAW;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.STRUCTURED;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.internal.codec.Codecs;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Table API's types, through the operator. */
@Tag("operator")
class TableTest {
  private static final TypeInformation<Row> SALE =
      ExternalTypeInfo.of(
          ROW(
              FIELD("item", STRING()),
              FIELD("price", DECIMAL(6, 2)),
              FIELD("qty", INT()),
              FIELD("at", TIMESTAMP(6)),
              FIELD("tags", ARRAY(STRING()))));
  private static final DataType TALLY = ROW(FIELD("n", BIGINT()), FIELD("word", STRING()));
  static final TypeInformation<RowData> TALLY_DATA = InternalTypeInfo.of(TALLY.getLogicalType());

  /** A structured type. */
  public static class Tally {
    public String word = "a";
    public long n = 2;
  }

  /** A structured type that holds another. */
  public static class Ledger {
    public Tally tally = new Tally();
    public BigDecimal[] sums = {};
  }

  private static Row sale(String price, Object qty, String... tags) {
    return Row.of("tea", new BigDecimal(price), qty, null, tags);
  }

  @Test
  void aStructuredTypeIsARowButItsSubclassIsRefused() throws Exception {
    TypeInformation<Tally> type =
        ExternalTypeInfo.of(
            STRUCTURED(
                Tally.class,
                FIELD("word", STRING()),
                FIELD("n", BIGINT().notNull().bridgedTo(long.class))));
    assertThat(((Tally) run(function("tenfold").returning(type), type, new Tally()).get(0)).n)
        .isEqualTo(20);
    assertThatThrownBy(() -> run(function("tenfold"), type, new Tally() {}))
        .hasMessageContaining("would be cut down");
  }

  @Test
  void theFieldsOfAStructuredTypeAreGuardedToo() throws Exception {
    DataType tally = STRUCTURED(Tally.class, FIELD("word", STRING()), FIELD("n", BIGINT()));
    TypeInformation<Ledger> type =
        ExternalTypeInfo.of(
            STRUCTURED(Ledger.class, FIELD("tally", tally), FIELD("sums", ARRAY(DECIMAL(3, 2)))));
    RustFunction keep = function("is_addition");
    Ledger ledger = new Ledger();
    assertThat(run(keep, type, ledger)).hasSize(1);
    ledger.sums = new BigDecimal[] {BigDecimal.TEN};
    assertThatThrownBy(() -> run(keep, type, ledger))
        .hasMessageContaining("field sums[0]", "Flink would make it null");
    ledger.tally.word = "\ud800";
    assertThatThrownBy(() -> run(keep, type, ledger))
        .hasMessageContaining("field tally.word", "lone UTF-16 surrogate");
    ledger.tally = new Tally() {};
    assertThatThrownBy(() -> run(keep, type, ledger))
        .hasMessageContaining("field tally", "would be cut down");
  }

  @Test
  void rowDataThatIsNotYetBytesIsGuardedWhateverItsClass() throws Exception {
    TypeInformation<RowData> type =
        InternalTypeInfo.of(
            ROW(FIELD("word", STRING()), FIELD("price", DECIMAL(6, 2))).getLogicalType());
    RustFunction keep = function("is_addition");
    RowData word = GenericRowData.of(StringData.fromString("a"));
    RowData lone = GenericRowData.of(StringData.fromString("\udc00"));
    RowData cents = GenericRowData.of(DecimalData.fromUnscaledLong(150, 6, 2));
    RowData tenths = GenericRowData.of(DecimalData.fromUnscaledLong(15, 6, 1));
    assertThat(run(keep, type, new JoinedRowData(word, cents))).hasSize(1);
    assertThatThrownBy(() -> run(keep, type, new JoinedRowData(lone, cents)))
        .hasMessageContaining("field word", "lone UTF-16 surrogate");
    assertThatThrownBy(() -> run(keep, type, new JoinedRowData(word, tenths)))
        .hasMessageContaining("field price", "has scale 1", "DECIMAL(6, 2)");
  }

  @Test
  void aRawColumnPassesThrough() throws Exception {
    DataType bits = RAW(BitSet.class, new Codecs().serializer(Types.GENERIC(BitSet.class)));
    TypeInformation<Row> type =
        ExternalTypeInfo.of(
            ROW(FIELD("id", BIGINT()), FIELD("first", bits), FIELD("second", ARRAY(bits))));
    BitSet value = BitSet.valueOf(new long[] {5});
    for (RustFunction renumber :
        List.of(function("renumber"), function("renumber").returning(type))) {
      assertThat(run(renumber, type, Row.of(1L, value, new BitSet[] {null, value})))
          .containsExactly(Row.of(2L, value, new BitSet[] {null, value}));
    }
  }

  @Test
  void aDecimalForATableDeclaresItsPrecisionAndMustFitIt() throws Exception {
    assertThatThrownBy(() -> function("echo_sale").applyTo(streamOf(SALE)))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContaining("field price", "#[ferrow(decimal(precision, scale))]");
    Row sale = sale("9999.99", 2, "a");
    assertThat(run(function("echo_sale").returning(SALE), SALE, sale)).containsExactly(sale);
    assertThatThrownBy(() -> run(function("bill"), SALE, sale))
        .hasMessageContaining("field total", "does not fit DECIMAL(6, 2); declare a wider type");
  }

  @Test
  void whatFlinksSerializerWouldRuinIsRefusedWithItsPath() {
    RustFunction bill = function("bill");
    assertThatThrownBy(() -> run(bill, SALE, sale("10000", 1)))
        .hasMessageContaining("field price", "Flink would make it null");
    assertThatThrownBy(() -> run(bill, SALE, sale("1", 1, "😀", "a\ud800")))
        .hasMessageContaining("field tags[1]", "lone UTF-16 surrogate");
    assertThatThrownBy(() -> run(bill, SALE, sale("1", 1L)))
        .hasMessageContaining("field qty", "INT", "java.lang.Long");
    RowData lone = GenericRowData.of(1L, StringData.fromString("\udc00"));
    assertThatThrownBy(() -> run(function("tenfold"), TALLY_DATA, lone))
        .hasMessageContaining("field word", "lone UTF-16 surrogate");
  }

  @Test
  void aMismatchShowsSqlTypes() {
    TypeInformation<Row> type =
        ExternalTypeInfo.of(ROW(FIELD("n", INT()), FIELD("word", STRING())));
    assertThatThrownBy(() -> function("tenfold").applyTo(streamOf(type)))
        .hasMessageContaining("n: Flink has INT, but Rust has i64", "CAST the column");
  }
}
