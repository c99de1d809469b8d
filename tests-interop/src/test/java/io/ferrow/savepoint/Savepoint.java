package io.ferrow.savepoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.ferrow.testing.Bytes;
import io.ferrow.testing.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A snapshot that Flink wrote, as the command shows it. */
record Savepoint(Path folder) {
  /** The lines of the listing, with one space between columns. */
  List<String> list() throws Exception {
    String listing = output(Command.ferrow("savepoint", "list", folder.toString()));
    return listing.lines().map(line -> line.trim().replaceAll(" +", " ")).toList();
  }

  List<JsonNode> dump(String state, String... options) throws Exception {
    return output(Command.ferrow(dumping(state, options))).lines().map(Savepoint::json).toList();
  }

  /** The arguments that dump a state. */
  String[] dumping(String state, String... options) {
    Stream<String> call = Stream.of("savepoint", "dump", folder.toString(), "--state", state);
    return Stream.concat(call, Stream.of(options)).toArray(String[]::new);
  }

  static String output(Command command) {
    assertThat(command.status()).as(command.message()).isZero();
    return command.output();
  }

  static JsonNode json(String text) {
    try {
      return Bytes.JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Not JSON: " + text, e);
    }
  }
}
