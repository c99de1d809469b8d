package io.ferrow;

import static io.ferrow.testing.Fixtures.ORDER;
import static io.ferrow.testing.Fixtures.function;
import static io.ferrow.testing.Fixtures.row;
import static io.ferrow.testing.Fixtures.streamOf;
import static io.ferrow.testing.Harness.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple0;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.ObjectArrayTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.IntValue;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The binding rule as a job meets it: refusals while it is built, and values when it runs. */
@Tag("operator")
class BindingTest {
  /** Flink sorts these fields by name. */
  public static class Hop {
    public String src = "a";
    public int unread = 7;
    public String dst = "b";
  }

  /** Has a field that its parent's type does not. */
  public static class LongHop extends Hop {
    public String via;
  }

  /** An output class, with a field that cannot be null. */
  public static class Label {
    public int count;
    public String label;
  }

  /** A POJO to Flink, but not a class that can be made. */
  public abstract static class AbstractLabel extends Label {}

  private static void assertRefused(
      RustFunction function, TypeInformation<?> type, String... words) {
    assertThatThrownBy(() -> function.applyTo(streamOf(type)))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContainingAll(words);
  }

  @Test
  void theOutputIsANamedRowThatAnswersByNameAndByPosition() throws Exception {
    assertThat(function("price").applyTo(streamOf(ORDER)).getType())
        .hasToString("Row(id: Long, user: String, total: Double)");
    Row priced = (Row) run(function("price"), ORDER, Row.of(1L, "ann", 2.5, 4, null)).get(0);
    assertThat(priced).isEqualTo(Row.of(1L, "ANN", 10.0));
    assertThat(priced.getField("total")).isEqualTo(10.0);
  }

  @Test
  void namesDecideWhateverTheOrder() throws Exception {
    assertThat(
            run(function("route"), row("src", Types.STRING, "dst", Types.STRING), Row.of("a", "b")))
        .containsExactly("a to b");
    assertThat(
            run(function("route"), row("dst", Types.STRING, "src", Types.STRING), Row.of("a", "b")))
        .containsExactly("b to a");
  }

  @Test
  void eachLevelHasItsOwnMapping() throws Exception {
    TypeInformation<Row> yx = row("y", Types.INT, "x", Types.INT);
    TypeInformation<Row> xzy = row("x", Types.INT, "z", Types.INSTANT, "y", Types.INT);
    TypeInformation<Row> trip =
        row("stops", Types.MAP(Types.STRING, yx), "path", Types.LIST(xzy), "pos", yx);
    Row input =
        Row.of(Map.of("s", Row.of(6, 5)), List.of(Row.of(3, Instant.EPOCH, 4)), Row.of(2, 1));

    assertThat(run(function("locate"), trip, input))
        .containsExactly(Row.of(Row.of(1, 2), List.of(Row.of(3, 4)), Map.of("s", Row.of(5, 6))));
    TypeInformation<Row> chosen = row("path", Types.OBJECT_ARRAY(yx), "pos", yx);
    assertThat(run(function("locate").returning(chosen), trip, input))
        .containsExactly(Row.of(new Row[] {Row.of(4, 3)}, Row.of(2, 1)));
  }

  @Test
  void anUnreadFieldMayHaveAnyType() throws Exception {
    TypeInformation<Row> type =
        row(
            "k",
            Types.GENERIC(UUID.class),
            "src",
            Types.STRING,
            "t",
            Types.BIG_DEC,
            "dst",
            Types.STRING);
    assertThat(run(function("route"), type, Row.of(new UUID(1, 2), "a", null, "b")))
        .containsExactly("a to b");
  }

  @Test
  void aNameBasedRowMayBeFilledInAnyOrderAndLeaveFieldsUnset() throws Exception {
    Row order = Row.withNames();
    order.setField("qty", 2);
    order.setField("amount", 1.5);
    order.setField("user", "bo");
    order.setField("id", 9L);
    assertThat(run(function("price"), ORDER, order)).containsExactly(Row.of(9L, "BO", 3.0));
  }

  @Test
  void everySupportedTypeCrossesAndComesBack() throws Exception {
    TypeInformation<Row> all =
        row(
            "flag",
            Types.BOOLEAN,
            "tiny",
            Types.BYTE,
            "small",
            Types.SHORT,
            "int",
            Types.INT,
            "long",
            Types.LONG,
            "float",
            Types.FLOAT,
            "double",
            Types.DOUBLE,
            "letter",
            Types.CHAR,
            "text",
            Types.STRING,
            "bytes",
            Types.PRIMITIVE_ARRAY(Types.BYTE),
            "list",
            Types.LIST(Types.STRING),
            "holes",
            ObjectArrayTypeInfo.getInfoFor(Types.LONG),
            "texts",
            ObjectArrayTypeInfo.getInfoFor(Types.STRING),
            "map",
            Types.MAP(Types.STRING, Types.DOUBLE),
            "pair",
            Types.TUPLE(Types.STRING, Types.INT),
            "unit",
            Types.TUPLE());
    Row full =
        Row.of(
            true,
            (byte) -1,
            (short) 2,
            3,
            4L,
            5f,
            -0d,
            '中',
            "é😀\0",
            new byte[] {6},
            List.of("x", ""),
            new Long[] {null, 7L},
            new String[] {"y", null},
            Collections.singletonMap("k", null),
            Tuple2.of(null, 8),
            Tuple0.INSTANCE);
    assertThat(function("echo_all").applyTo(streamOf(all)).getType())
        .isEqualTo(all)
        .hasToString(all.toString());
    assertThat(run(function("echo_all"), all, full, new Row(16)))
        .containsExactly(full, new Row(16));
  }

  @Test
  void tuplesAndUnnamedRowsBindToRustTuples() throws Exception {
    assertThat(run(function("swap"), Types.TUPLE(Types.STRING, Types.INT), Tuple2.of(null, 1)))
        .containsExactly(Tuple2.of(1, null));
    RustFunction toRow = function("swap").returning(Types.ROW(Types.INT, Types.STRING));
    assertThat(run(toRow, Types.ROW(Types.STRING, Types.INT), Row.of("a", null)))
        .containsExactly(Row.of(null, "a"));
  }

  @Test
  void namesOnOneSideNeedBindingByPosition() throws Exception {
    TypeInformation<Tuple2<String, String>> pair = Types.TUPLE(Types.STRING, Types.STRING);
    assertRefused(function("route"), pair, ".byPosition()");
    assertRefused(function("route"), Types.ROW(Types.STRING, Types.STRING), "Types.ROW_NAMED(");
    assertRefused(function("swap"), row("a", Types.STRING, "b", Types.INT), "derives ferrow::Row");
    assertThat(run(function("route").byPosition(), pair, Tuple2.of("b", "a")))
        .containsExactly("a to b");
    assertThat(
            run(
                function("swap").byPosition(),
                row("a", Types.STRING, "b", Types.INT),
                Row.of("x", 1)))
        .containsExactly(Tuple2.of(1, "x"));
  }

  @Test
  void pojosBindByName() throws Exception {
    assertThat(run(function("route"), Types.POJO(Hop.class), new Hop())).containsExactly("a to b");
    assertThatThrownBy(() -> run(function("route"), Types.POJO(Hop.class), new LongHop()))
        .hasMessageContainingAll("LongHop", "cut down");

    RustFunction labels = function("labels").returning(Types.POJO(Label.class));
    Label label = (Label) run(labels, Types.INT, 3).get(0);
    assertThat(Arrays.asList(label.label, label.count)).containsExactly("odd", 3);
    assertThatThrownBy(() -> run(labels, Types.INT, 0))
        .hasMessageContainingAll("labels", "field count", "null");
  }

  @Test
  void aMissingFieldAnotherCaseAndAnotherTypeAreRefused() {
    assertRefused(
        function("route"),
        row("src", Types.STRING),
        "Rust function route",
        "! dst",
        "has no field dst");
    assertRefused(
        function("route"), row("SRC", Types.STRING, "dst", Types.STRING), "rename = \"SRC\"");
    assertRefused(
        function("route"),
        row("src", Types.LONG, "dst", Types.STRING),
        "src: Flink has Long, but Rust has String");
    assertRefused(
        function("route"),
        row("src", Types.VALUE(IntValue.class), "dst", Types.STRING),
        "src: only Java can read ValueType<IntValue>");
    assertRefused(function("double"), Types.INT, "use i32 in Rust, or Types.LONG in Flink");
    assertRefused(
        function("double").returning(Types.INT), Types.LONG, "does not fit its output type");
  }

  @Test
  void aLambdaThatReturnsARowIsRefusedWithItsDeclaration() {
    DataStream<Row> untyped = streamOf(Types.STRING).map(text -> Row.of(text, text));
    assertThatThrownBy(() -> function("route").applyTo(untyped))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContainingAll(
            "Kryo",
            ".returns(Types.ROW_NAMED(new String[] {\"dst\", \"src\"}, Types.STRING,"
                + " Types.STRING))");
  }

  @Test
  void optionsThatCannotWorkAreRefused() {
    assertRefused(
        function("labels").returning(Types.POJO(AbstractLabel.class)),
        Types.INT,
        "cannot output",
        "AbstractLabel");
    assertRefused(function("is_bulk").returning(ORDER), ORDER, "is a filter");
    assertRefused(
        function("is_bulk").withFailuresTo(new OutputTag<Tuple2<Row, String>>("kryo") {}),
        ORDER,
        "RustFunction.failureTag");
    assertRefused(
        function("is_bulk").withFailuresTo(RustFunction.failureTag("names", row("n", Types.INT))),
        row("qty", Types.INT),
        "their tag has");
    assertThatThrownBy(() -> function("price").withParameter("a", "b"))
        .hasMessageContaining("takes no parameters");
    assertThatThrownBy(() -> function("price").withBatchRows(0)).hasMessageContaining("not 0");
    assertThatThrownBy(() -> function("Price"))
        .hasMessageContainingAll("no function \"Price\"", "price, route");
  }

  @Test
  void aUnionMustAgreeOnNames() {
    DataStream<Row> first = streamOf(row("src", Types.STRING, "dst", Types.STRING));
    DataStream<Row> swapped = first.map(hop -> hop, row("dst", Types.STRING, "src", Types.STRING));
    assertThat(function("route").applyTo(first.union(first).rebalance()).getType())
        .isEqualTo(Types.STRING);
    assertThatThrownBy(
            () -> function("route").applyTo(first.union(first.union(swapped)).rebalance()))
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContainingAll("union", "Row(dst: String, src: String)");
  }

  @Test
  void flinksReturnsCannotRelabelTheResult() {
    DataStream<Row> same =
        function("price")
            .<Row>applyTo(streamOf(ORDER))
            .returns(row("id", Types.LONG, "user", Types.STRING, "total", Types.DOUBLE));
    assertThat(same.getExecutionEnvironment().getStreamGraph().getStreamNodes()).hasSize(3);
    DataStream<Row> other =
        function("price")
            .<Row>applyTo(streamOf(ORDER))
            .returns(row("total", Types.LONG, "user", Types.STRING, "id", Types.DOUBLE));
    assertThatThrownBy(other.getExecutionEnvironment()::getStreamGraph)
        .isInstanceOf(SchemaMismatchException.class)
        .hasMessageContaining(".returning(...)");
  }

  @Test
  void aRowsOwnNamesMayDifferButNotBeSwapped() throws Exception {
    TypeInformation<Row> declared = row("src", Types.STRING, "dst", Types.STRING);
    SerializerConfigImpl config = new SerializerConfigImpl();
    Row renamed =
        row("from", Types.STRING, "dst", Types.STRING)
            .createSerializer(config)
            .copy(Row.of("a", "b"));
    Row swapped =
        row("dst", Types.STRING, "src", Types.STRING)
            .createSerializer(config)
            .copy(Row.of("b", "a"));
    assertThat(run(function("route"), declared, renamed)).containsExactly("a to b");
    assertThatThrownBy(() -> run(function("route"), declared, renamed, swapped))
        .hasMessageContaining("own fields are [dst, src]");
  }

  @Test
  void aFilteredNameBasedRowAnswersBothWays() throws Exception {
    Row order = Row.withNames();
    order.setField("qty", 10);
    Row kept = (Row) run(function("is_bulk"), ORDER, order).get(0);
    assertThat(Arrays.asList(kept.getField(3), kept.getField("qty"), kept.getField(0)))
        .containsExactly(10, 10, null);
  }
}
