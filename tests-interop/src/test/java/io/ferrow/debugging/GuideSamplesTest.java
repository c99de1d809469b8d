package io.ferrow.debugging;

import static io.ferrow.testing.Bytes.HEX;
import static io.ferrow.testing.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ferrow.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The debugging guide's samples are Flink's own bytes, got in the way that the guide gives. */
@Tag("portable")
class GuideSamplesTest {
  @Test
  void orders() throws IOException {
    TypeInformation<Row> type =
        row("id", Types.LONG, "amount", Types.DOUBLE, "user", Types.STRING, "qty", Types.INT);
    List<String> lines = new ArrayList<>();
    for (Row order :
        List.of(
            Row.of(1001L, 19.99, "ann", 2),
            Row.of(1002L, 5.0, "bo", 1),
            Row.of(1003L, 120.5, "chandra", null),
            Row.of(1004L, 0.99, "dee", 12))) {
      var serializer = type.createSerializer(new SerializerConfigImpl());
      lines.add(HEX.formatHex(InstantiationUtil.serializeToByteArray(serializer, order)));
    }
    assertThat(Files.readAllLines(Fixtures.built("docs/samples/orders.hex"))).isEqualTo(lines);
  }
}
