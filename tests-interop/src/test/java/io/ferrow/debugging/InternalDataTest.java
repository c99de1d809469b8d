package io.ferrow.debugging;

import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Command;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A ROW has the same bytes as a Row and as RowData, and Flink restores neither as the other. */
@Tag("portable")
class InternalDataTest {
  private static TypeSerializerSnapshot<Object> snapshotOf(TypeInformation<Object> type) {
    return type.createSerializer(new SerializerConfigImpl()).snapshotConfiguration();
  }

  @Test
  void diffAgreesWithFlink() throws Exception {
    DataType row = DataTypes.ROW(DataTypes.FIELD("id", DataTypes.INT()));
    List<TypeInformation<Object>> types =
        List.of(ExternalTypeInfo.of(row), InternalTypeInfo.of(row.getLogicalType()));
    for (TypeInformation<Object> old : types) {
      for (TypeInformation<Object> now : types) {
        boolean refuses =
            snapshotOf(now).resolveSchemaCompatibility(snapshotOf(old)).isIncompatible();
        assertThat(refuses).isEqualTo(old != now);
        assertThat(Command.ferrow("diff", old.toString(), now.toString()).output())
            .contains("restoring state: " + (refuses ? "refuses" : "as-is"));
      }
    }
  }
}
