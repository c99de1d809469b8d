package io.ferrow.debugging;

import static io.ferrow.testing.Bytes.HEX;
import static io.ferrow.testing.Bytes.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ferrow.RustCodec;
import io.ferrow.testing.Command;
import io.ferrow.testing.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** What {@code ferrow doctor} says first, when it runs in 256 MB. */
record Diagnosis(boolean fits, String type, String cause) {
  /** The inputs stay in {@code build/doctor}, under {@code name}, to be tried again by hand. */
  static Diagnosis of(String name, String believed, List<byte[]> records, boolean isRaw)
      throws IOException, InterruptedException {
    Path folder = Files.createDirectories(Fixtures.built("build/doctor"));
    Path type = Files.writeString(folder.resolve(name + ".type"), believed);
    String format = isRaw ? "raw" : "hex";
    Path input = folder.resolve(name + "." + format);
    if (isRaw) {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      records.forEach(joined::writeBytes);
      Files.write(input, joined.toByteArray());
    } else {
      Files.write(input, records.stream().map(HEX::formatHex).toList());
    }
    Command run =
        Command.ferrowUnderCap(
            "doctor", "--json", "--type", "@" + type, "--input", format, input.toString());
    assertThat(run.message()).as(name).isEmpty();
    JsonNode result = JSON.readTree(run.output());
    boolean fits = result.get("fits").asBoolean();
    assertThat(run.status()).as(name).isEqualTo(fits ? 0 : 1);
    JsonNode first = result.get("candidates").path(0);
    return new Diagnosis(fits, first.path("type").asText(), first.path("cause").asText());
  }

  static String text(TypeInformation<?> type) {
    return RustCodec.of(type).typeText();
  }

  /** Whether this is {@code writer}, but for names, which bytes do not hold. */
  boolean hasLayoutOf(TypeInformation<?> writer) {
    return withoutNames(type).equals(withoutNames(text(writer)));
  }

  private static String withoutNames(String type) {
    return type.replaceAll("[^ (\\[]+: ", "");
  }
}
