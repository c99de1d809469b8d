package io.ferrow.wire;

import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.WireRow;
import io.ferrow.WireRowType;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.testing.Bytes;
import io.ferrow.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.java.tuple.Tuple1;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Wire rows in a Java function's state. */
@Tag("portable")
@SuppressWarnings("try")
class WireStateTest {
  private static final WireRowType ROUTE =
      WireRowType.of(row("from", Types.STRING, "to", Types.STRING));
  private static final WireRowType SWAPPED =
      WireRowType.of(row("to", Types.STRING, "from", Types.STRING));

  /** Says where the route before this one went. */
  private static final class Last extends RichMapFunction<WireRow, String> {
    private static final long serialVersionUID = 1L;

    private final WireRowType type;

    Last(WireRowType type) {
      this.type = type;
    }

    @Override
    public String map(WireRow route) throws IOException {
      ValueState<WireRow> state =
          getRuntimeContext().getState(new ValueStateDescriptor<>("last", type));
      WireRow last = state.value();
      state.update(route);
      return last == null ? "none" : last.getField("to") + " " + last.toRow().getField("from");
    }
  }

  private record Run(List<String> outputs, OperatorSubtaskState state) {}

  private static Run run(WireRowType type, OperatorSubtaskState state) throws Exception {
    try (var harness =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new StreamMap<>(new Last(type)), route -> 1, Types.INT)) {
      if (state != null) {
        harness.initializeState(state);
      }
      harness.open();
      harness.processElement(type.fromRow(Row.of("a", "b")), 0);
      return new Run(harness.extractOutputValues(), harness.snapshot(1, 1));
    }
  }

  @Test
  void stateIsRestoredUnderItsOwnNamesAlone() throws Exception {
    Run first = run(ROUTE, null);
    assertThat(run(ROUTE, first.state).outputs).containsExactly("b a");
    assertThatThrownBy(() -> run(SWAPPED, first.state))
        .hasStackTraceContaining("must not be incompatible")
        .hasStackTraceContaining("WireRow[from, to]");
  }

  @Test
  void nestedRowsKeepTheirNamesThroughARestoredSerializer() throws Exception {
    var city = row("city", Types.STRING);
    var inside =
        Types.MAP(Types.INT, Types.TUPLE(Types.EITHER(Types.INT, Types.OBJECT_ARRAY(city))));
    WireRowType type = WireRowType.of(row("home", city, "stops", Types.LIST(inside)));
    Row oslo = Row.of("Oslo");
    Row trip = Row.of(oslo, List.of(Map.of(1, Tuple1.of(Either.Right(new Row[] {oslo})))));
    TypeSerializer<WireRow> serializer = new Codecs().serializer(type);
    DataOutputSerializer out = new DataOutputSerializer(16);
    TypeSerializerSnapshot.writeVersionedSnapshot(out, serializer.snapshotConfiguration());
    serializer.serialize(type.fromRow(trip), out);

    DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
    WireRow restored =
        TypeSerializerSnapshot.<WireRow>readVersionedSnapshot(in, getClass().getClassLoader())
            .restoreSerializer()
            .deserialize(in);
    List<Map<Integer, Tuple1<Either<Integer, Row[]>>>> stops = restored.getField("stops");
    assertThat(restored.<Row>getField("home").getField("city")).isEqualTo("Oslo");
    assertThat(stops.get(0).get(1).f0.right()[0].getField("city")).isEqualTo("Oslo");
  }

  /** The file holds a snapshot and then a row, as the first release wrote them. */
  @Test
  void formatOneIsRead() throws Exception {
    byte[] stored =
        Bytes.HEX.parseHex(
            Files.readString(Fixtures.built("tests-interop/data/wire-row-1.hex")).strip());
    DataInputDeserializer in = new DataInputDeserializer(stored);
    TypeSerializerSnapshot<WireRow> old =
        TypeSerializerSnapshot.readVersionedSnapshot(in, getClass().getClassLoader());
    TypeSerializer<WireRow> today = new Codecs().serializer(ROUTE);
    assertThat(today.snapshotConfiguration().resolveSchemaCompatibility(old).isCompatibleAsIs())
        .isTrue();

    DataOutputSerializer copy = new DataOutputSerializer(16);
    today.copy(in, copy);
    assertThat(in.available()).isZero();
    for (TypeSerializer<WireRow> reader : List.of(today, old.restoreSerializer())) {
      WireRow route = reader.deserialize(new DataInputDeserializer(copy.getCopyOfBuffer()));
      assertThat(route.<String>getField("to")).isEqualTo("é");
      assertThat(route).isEqualTo(ROUTE.fromRow(Row.of("a", "é")));
    }
    assertThatThrownBy(() -> old.readSnapshot(2, in, null))
        .hasMessageContaining("upgrade ferrow.jar");
  }
}
