package io.ferrow.savepoint;

import static io.ferrow.savepoint.Savepoint.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ferrow.internal.codec.RandomData;
import io.ferrow.internal.codec.RandomTable;
import io.ferrow.internal.golden.ValueJson;
import io.ferrow.savepoint.Job.Storage;
import io.ferrow.testing.SharedCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A state's type is read from its serializer's snapshot, in both layouts. */
@Tag("portable")
@Timeout(120)
@ExtendWith(SharedCluster.class)
class SavepointTypesTest {
  private static final List<Sample> SAMPLES =
      IntStream.range(0, 200).mapToObj(SavepointTypesTest::sample).toList();

  @TempDir Path folder;

  private record Sample(TypeInformation<?> type, Object value) {}

  private static Sample sample(int seed) {
    if (seed % 5 > 0) {
      RandomData random = new RandomData(seed);
      TypeInformation<?> type = random.type(2);
      Object value = null;
      // To store null is to clear the state.
      while (value == null) {
        value = random.value(type);
      }
      return new Sample(type, value);
    }
    RandomTable random = new RandomTable(seed);
    if (seed % 2 == 0) {
      DataType sql = random.type(2);
      return new Sample(ExternalTypeInfo.of(sql), random.value(sql));
    }
    DataType row = random.row(2);
    DataStructureConverter<Object, Object> converter = DataStructureConverters.getConverter(row);
    converter.open(SavepointTypesTest.class.getClassLoader());
    Object value = converter.toInternal(random.value(row));
    return new Sample(InternalTypeInfo.of(row.getLogicalType()), value);
  }

  /** Puts each number's sample in a state of that name. */
  private static final class Keeper extends RichMapFunction<Integer, Integer> {
    private static final long serialVersionUID = 1L;

    @Override
    @SuppressWarnings("unchecked")
    public Integer map(Integer seed) throws Exception {
      Sample sample = SAMPLES.get(seed);
      var state = new ValueStateDescriptor<>("" + seed, (TypeInformation<Object>) sample.type);
      getRuntimeContext().getState(state).update(sample.value);
      return seed;
    }
  }

  @Test
  void seededRandomTypes(MiniCluster cluster) throws Exception {
    Savepoint savepoint;
    try (Job job = new Job(cluster, folder, Storage.USUAL)) {
      job.numbers(SAMPLES.size()).keyBy(seed -> seed, Types.INT).map(new Keeper());
      savepoint = job.savepoint();
    }
    for (int seed = 0; seed < SAMPLES.size(); seed++) {
      Sample sample = SAMPLES.get(seed);
      String value = ValueJson.of(sample.type, sample.value).toString();
      assertThat(savepoint.dump("" + seed, "--type", sample.type.toString()))
          .as("%s", sample.type)
          .containsExactly(json("{\"key\":" + seed + ",\"value\":" + value + "}"));
    }
  }

  @Test
  void theStateOfAQuery(MiniCluster cluster) throws Exception {
    Savepoint savepoint;
    try (Job job = new Job(cluster, folder, Storage.USUAL)) {
      DataStream<Integer> numbers = job.numbers(4);
      StreamTableEnvironment tables = StreamTableEnvironment.create(job.env);
      tables.createTemporaryView("numbers", numbers);
      String query =
          "SELECT SUM(f0), COUNT(DISTINCT f0) FROM numbers GROUP BY IF(f0 < 3, 'low', 'top')";
      tables.toChangelogStream(tables.sqlQuery(query));
      savepoint = job.savepoint();
    }
    List<JsonNode> lines = savepoint.dump("accState");
    assertThat(lines)
        .map(line -> line.at("/key/f0").asText() + line.at("/value/f0") + line.at("/value/f1"))
        .containsExactlyInAnyOrder("low33", "top31");
    assertThat(savepoint.dump("distinctAcc_0"))
        .map(line -> line.at("/key/f0").asText() + line.get("value"))
        .containsExactlyInAnyOrder("low[[0,1],[1,1],[2,1]]", "top[[3,1]]");
  }
}
