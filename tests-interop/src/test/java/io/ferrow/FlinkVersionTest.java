package io.ferrow;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pass says something about a version of Flink only if that version ran. */
@Tag("portable")
class FlinkVersionTest {
  @ParameterizedTest
  @ValueSource(classes = {TypeInformation.class, MiniCluster.class, DataStream.class})
  void flinkIsTheVersionThatWasAskedFor(Class<?> flinkClass) {
    assertThat(jarOf(flinkClass)).endsWith("-" + System.getProperty("ferrow.flink") + ".jar");
  }

  @ParameterizedTest
  @ValueSource(classes = {RowData.class, RowDataSerializer.class})
  void soAreItsTableModules(Class<?> tableClass) {
    assertThat(jarOf(tableClass)).endsWith("-" + System.getProperty("ferrow.flink.table") + ".jar");
  }

  private static String jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().getPath();
  }
}
