package io.ferrow.debugging.restore;

import static io.ferrow.testing.Command.ferrow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Command;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.java.tuple.Tuple1;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.api.java.typeutils.runtime.RowSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.ThrowingConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What diff says beyond the serializers' answer is what Flink's state backends do. */
@Tag("portable")
class StateBackendsTest {
  private static final Row ONE = Row.of(1L);
  private static final TypeInformation<Row> ROW = Types.ROW(Types.LONG);

  /** It migrates to {@link #ROW}, with no class to change. */
  private static final TypeInformation<Row> LEGACY_ROW = new LegacyRowType();

  private static final class LegacyRowType extends RowTypeInfo {
    private static final long serialVersionUID = 1;

    LegacyRowType() {
      super(Types.LONG);
    }

    @Override
    public TypeSerializer<Row> createSerializer(SerializerConfig config) {
      return new RowSerializer(new TypeSerializer<?>[] {LongSerializer.INSTANCE}, null, false);
    }
  }

  /** Restores an operator unless {@code saved} is null, uses one key's state, and saves it. */
  private static OperatorSubtaskState run(
      String backend,
      TypeInformation<Row> key,
      OperatorSubtaskState saved,
      ThrowingConsumer<KeyedStateStore, Exception> use)
      throws Exception {
    StreamMap<Row, Row> operator = new StreamMap<>(row -> row);
    var harness = new KeyedOneInputStreamOperatorTestHarness<>(operator, (Row row) -> row, key);
    Configuration choice = new Configuration().set(StateBackendOptions.STATE_BACKEND, backend);
    harness.setStateBackend(
        StateBackendLoader.loadStateBackendFromConfig(choice, Row.class.getClassLoader(), null));
    try {
      harness.initializeState(saved);
      harness.open();
      operator.setCurrentKey(ONE);
      use.accept(operator.getKeyedStateStore());
      return harness.snapshot(1, 1);
    } finally {
      harness.close();
    }
  }

  private static <T> ValueState<T> value(KeyedStateStore store, TypeInformation<T> type) {
    return store.getState(new ValueStateDescriptor<>("value", type));
  }

  private static String report(String writer, String reader) throws Exception {
    Command run = ferrow("diff", writer, reader);
    assertThat(run.status()).isOne();
    return run.output();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void whatMigratesAsAValueIsRefusedAsAKey(String backend) throws Exception {
    assertThat(report("LegacyRow(f0: Long)", "Row(f0: Long)"))
        .contains("restoring state: migrates", "as the key of a stream it is refused");

    var saved = run(backend, LEGACY_ROW, null, store -> value(store, LEGACY_ROW).update(ONE));
    run(backend, LEGACY_ROW, saved, store -> assertThat(value(store, ROW).value()).isEqualTo(ONE));
    assertThatThrownBy(() -> run(backend, ROW, saved, store -> {}))
        .hasStackTraceContaining("The new key serializer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void onlyTheHeapMigratesAMapStatesKey(String backend) throws Exception {
    String before = "Map<LegacyRow(f0: Long), LegacyRow(f0: Long)>";
    String refusal = "as map state it is refused by RocksDB";
    assertThat(report(before, "Map<LegacyRow(f0: Long), Row(f0: Long)>")).doesNotContain(refusal);
    assertThat(report(before, "Map<Row(f0: Long), LegacyRow(f0: Long)>")).contains(refusal);

    var old = new MapStateDescriptor<>("map", LEGACY_ROW, LEGACY_ROW);
    var saved = run(backend, ROW, null, store -> store.getMapState(old).put(ONE, ONE));
    run(backend, ROW, saved, findsTheEntry(LEGACY_ROW, ROW));
    if (backend.equals("rocksdb")) {
      assertThatThrownBy(() -> run(backend, ROW, saved, findsTheEntry(ROW, LEGACY_ROW)))
          .hasStackTraceContaining("the key schema has changed");
    } else {
      run(backend, ROW, saved, findsTheEntry(ROW, LEGACY_ROW));
    }
  }

  private static ThrowingConsumer<KeyedStateStore, Exception> findsTheEntry(
      TypeInformation<Row> key, TypeInformation<Row> value) {
    var map = new MapStateDescriptor<>("map", key, value);
    return store -> assertThat(store.getMapState(map).get(ONE)).isEqualTo(ONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hashmap", "rocksdb"})
  void aRowIsRestoredAsATupleWithWrongValues(String backend) throws Exception {
    assertThat(report("Row(f0: Long)", "Java Tuple1<Long>"))
        .contains("restoring state: as-is, but with wrong values");

    var saved = run(backend, ROW, null, store -> value(store, ROW).update(Row.of(256L)));
    Object restored = backend.equals("rocksdb") ? Tuple1.of(1L) : Row.of(256L);
    TypeInformation<?> tuple = Types.TUPLE(Types.LONG);
    run(
        backend,
        ROW,
        saved,
        store -> {
          assertThat(value(store, tuple).value()).isEqualTo(restored);
          // The heap could not save its Row with a Tuple's serializer.
          value(store, tuple).clear();
        });
  }
}
