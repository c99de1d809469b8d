package io.ferrow.debugging;

import static io.ferrow.testing.Bytes.JSON;
import static io.ferrow.testing.Command.ferrow;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.testing.Bytes;
import io.ferrow.testing.Command;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What diff says of reading the bytes is what Flink's own reader does. */
class DiffTest {
  private static final String SILENT = "silent corruption";
  private static final String HARMLESS = "harmless";

  private static Set<String> effects(TypeInformation<?> writer, TypeInformation<?> reader)
      throws Exception {
    Command run = ferrow("diff", "--json", Diagnosis.text(writer), Diagnosis.text(reader));
    JsonNode report = JSON.readTree(run.output());
    Set<String> effects = Set.copyOf(report.findValuesAsText("effect"));
    boolean isRead = Set.of(HARMLESS).containsAll(effects);
    assertThat(report.get("bytes").asText().equals(HARMLESS)).isEqualTo(isRead);
    boolean isRestored = !report.get("restore").asText().equals("refuses");
    assertThat(run.status()).isEqualTo(isRead && isRestored ? 0 : 1);
    return effects;
  }

  private static Object readWhole(TypeInformation<?> reader, byte[] record) throws IOException {
    TypeSerializer<Object> serializer = new Codecs().serializer(reader);
    DataInputDeserializer in = new DataInputDeserializer(record);
    Object value = serializer.deserialize(in);
    assertThat(in.available()).isZero();
    return value;
  }

  private static Arguments column(DataType writer, DataType reader, Object value, Object read) {
    return Arguments.of(
        ExternalTypeInfo.of(DataTypes.ROW(writer)),
        ExternalTypeInfo.of(DataTypes.ROW(reader)),
        Row.of(value),
        Row.of(read));
  }

  static Stream<Arguments> silent() {
    return Stream.of(
        Arguments.of(Types.LONG, Types.DOUBLE, 1L, Double.MIN_VALUE),
        Arguments.of(
            Types.TUPLE(Types.INT, Types.SHORT),
            Types.TUPLE(Types.SHORT, Types.INT),
            Tuple2.of(1, (short) 2),
            Tuple2.of((short) 0, 0x10002)),
        Arguments.of(
            Types.SQL_TIMESTAMP, Types.INSTANT, new Timestamp(2000), Instant.ofEpochSecond(2000)),
        Arguments.of(
            Types.ENUM(DayOfWeek.class), Types.ENUM(Month.class), DayOfWeek.MONDAY, Month.JANUARY),
        column(
            DataTypes.DECIMAL(10, 2),
            DataTypes.DECIMAL(10, 1),
            new BigDecimal("1.25"),
            new BigDecimal("12.5")),
        column(DataTypes.INT(), DataTypes.BIGINT(), -1, 0xffffffffL),
        column(DataTypes.INT(), DataTypes.INT().notNull(), null, 0),
        column(DataTypes.STRING(), DataTypes.BYTES(), "a", new byte[] {'a'}));
  }

  static Stream<Arguments> harmless() {
    LocalDateTime noon = LocalDateTime.of(2020, 1, 1, 12, 0, 0, 123_000_000);
    BigDecimal price = new BigDecimal("1.25");
    return Stream.of(
        Arguments.of(Types.SQL_TIME, Types.SQL_DATE, new Time(5), new Date(5)),
        Arguments.of(
            Types.LIST(Types.INT), Types.PRIMITIVE_ARRAY(Types.INT), List.of(1), new int[] {1}),
        column(DataTypes.DECIMAL(10, 2), DataTypes.DECIMAL(18, 2), price, price),
        column(DataTypes.STRING(), DataTypes.CHAR(2), "longer", "longer"),
        column(DataTypes.TIMESTAMP(3), DataTypes.TIMESTAMP(0), noon, noon),
        column(DataTypes.INT().notNull(), DataTypes.INT(), 1, 1),
        column(
            DataTypes.MULTISET(DataTypes.INT()),
            DataTypes.MAP(DataTypes.INT(), DataTypes.INT()),
            Map.of(7, 2),
            Map.of(7, 2)));
  }

  @ParameterizedTest
  @MethodSource
  void silent(TypeInformation<?> writer, TypeInformation<?> reader, Object value, Object read)
      throws Exception {
    assertThat(effects(writer, reader)).containsExactly(SILENT);
    assertThat(readWhole(reader, Bytes.ofFlink(writer, value))).isEqualTo(read);
  }

  @ParameterizedTest
  @MethodSource
  void harmless(TypeInformation<?> writer, TypeInformation<?> reader, Object value, Object read)
      throws Exception {
    assertThat(effects(writer, reader)).containsExactly(HARMLESS);
    assertThat(readWhole(reader, Bytes.ofFlink(writer, value))).isEqualTo(read);
  }

  /** The other mistakes are not given to Flink, which may run out of memory on them. */
  @Test
  void everySeededMistakeMattersAndFlinkReadsTheSilentOnesToTheirEnd() throws Exception {
    Random random = new Random(1);
    List<Trial> silent = new ArrayList<>();
    for (int number = 0; number < 400; number++) {
      Mistake mistake = Mistake.values()[number % Mistake.values().length];
      Trial trial = Trial.of(mistake, Column::noise, false, random);
      Set<String> effects = effects(trial.writer(), trial.reader());
      assertThat(effects.isEmpty()).as("%s", trial).isEqualTo(mistake == Mistake.NONE);
      assertThat(effects).doesNotContain(HARMLESS);
      if (effects.equals(Set.of(SILENT))) {
        silent.add(trial);
      }
    }
    assertThat(silent).hasSizeGreaterThan(20);
    for (Trial trial : silent) {
      for (byte[] record : trial.records()) {
        readWhole(trial.reader(), record);
      }
    }
  }
}
