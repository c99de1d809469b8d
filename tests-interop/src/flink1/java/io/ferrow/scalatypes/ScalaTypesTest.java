package io.ferrow.scalatypes;

import static io.ferrow.scalatypes.ScalaTypes.caseClass;
import static io.ferrow.scalatypes.ScalaTypes.list;
import static io.ferrow.scalatypes.ScalaTypes.option;
import static io.ferrow.scalatypes.ScalaTypes.traversable;
import static io.ferrow.testing.Bytes.HEX;
import static io.ferrow.testing.Bytes.JSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.RustCodec;
import io.ferrow.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import scala.Option;
import scala.Product;
import scala.Some;
import scala.Tuple2;
import scala.Tuple3;
import scala.collection.Seq;

/** The command against the text and the bytes of Flink's Scala types. */
class ScalaTypesTest {
  private static final Option<?> NONE = Option.empty();
  private static final TypeInformation<?> PAIR =
      caseClass(Tuple2.class, List.of("_1", "_2"), Types.STRING, Types.INT);
  private static final TypeInformation<?> ORDER =
      caseClass(
          Order.class, List.of("user", "id", "qty"), Types.STRING, Types.LONG, option(Types.INT));

  @TempDir Path folder;

  /** What Scala makes of a case class whose fields are not in the order of their names. */
  public record Order(String user, Long id, Option<?> qty) implements Product {
    @Override
    public Object productElement(int index) {
      return new Object[] {user, id, qty}[index];
    }

    @Override
    public int productArity() {
      return 3;
    }

    @Override
    public boolean canEqual(Object other) {
      return other instanceof Order;
    }
  }

  record Sample(TypeInformation<?> type, Object value, String json) {}

  static Stream<Sample> samples() {
    TypeInformation<?> texts = option(Types.STRING);
    return Stream.of(
        new Sample(PAIR, new Tuple2<>("é", -1), "{'_1':'é','_2':-1}"),
        new Sample(PAIR, new Tuple2<>(null, 0), "{'_1':null,'_2':0}"),
        new Sample(ORDER, new Order("ann", 7L, new Some<>(2)), "{'user':'ann','id':7,'qty':2}"),
        new Sample(ORDER, new Order("", 8L, NONE), "{'user':'','id':8,'qty':null}"),
        new Sample(texts, NONE, "null"),
        new Sample(option(texts), new Some<>(new Some<>("x")), "'x'"),
        new Sample(option(PAIR), new Some<>(new Tuple2<>("a", 1)), "{'_1':'a','_2':1}"),
        new Sample(option(Types.PRIMITIVE_ARRAY(Types.INT)), new Some<>(new int[] {1}), "[1]"),
        new Sample(
            Types.ROW_NAMED(new String[] {"a", "b"}, texts, texts),
            Row.of(NONE, new Some<>("x")),
            "{'a':null,'b':'x'}"),
        new Sample(
            traversable(scala.collection.immutable.List.class, Types.LONG),
            list(1L, null, 2L),
            "[1,null,2]"),
        new Sample(traversable(Seq.class, texts), list(NONE, new Some<>("x")), "[null,'x']"),
        new Sample(
            traversable(Seq.class, PAIR), list(new Tuple2<>("k", 3)), "[{'_1':'k','_2':3}]"));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void theCommandReadsAndWritesFlinksBytes(Sample sample) throws Exception {
    String hex = flinksHex(sample.type, sample.value);
    String json = sample.json.replace('\'', '"') + "\n";
    assertThat(run("decode", sample.type, "--input", hex)).isEqualTo(new Command(0, json, ""));
    assertThat(run("encode", sample.type, "--output", json)).isEqualTo(new Command(0, hex, ""));
    assertThat(run("explain", sample.type, "--input", hex).status()).isZero();

    String text = sample.type.toString();
    assertThat(Command.ferrow("diff", text, text).status()).isZero();
    String diagnosis = run("doctor", sample.type, "--input", hex, "--json").output();
    assertThat(diagnosis).contains("\"fits\":true", "\"type\":\"" + text + "\"");
  }

  @Test
  void someNullIsNotTakenForNone() throws Exception {
    TypeInformation<?> type = option(Types.STRING);
    Command decoded = run("decode", type, "--input", flinksHex(type, new Some<>(null)));
    assertThat(decoded.status()).isOne();
    assertThat(decoded.message()).contains("Some(null)");
  }

  @Test
  void doctorFindsSwappedFields() throws Exception {
    StringBuilder hex = new StringBuilder();
    for (long id = 1; id < 9; id++) {
      hex.append(flinksHex(ORDER, new Order("user" + id, id, new Some<>(3))));
    }
    TypeInformation<?> swapped =
        caseClass(
            Order.class, List.of("id", "user", "qty"), Types.LONG, Types.STRING, option(Types.INT));
    assertThat(run("doctor", swapped, "--input", hex.toString()).output())
        .contains("1. swapped: id and user are the other way round\n   " + ORDER + "\n");
  }

  @Test
  void diffSaysWhatARestoreDoes() throws Exception {
    List<String> names = List.of("_1", "_2");
    List<TypeInformation<?>> types =
        List.of(
            PAIR,
            caseClass(Tuple2.class, names, Types.STRING, Types.LONG),
            Types.TUPLE(Types.STRING, Types.INT),
            Types.ROW(Types.STRING, Types.INT),
            ORDER,
            caseClass(
                Tuple3.class,
                List.of("_1", "_2", "_3"),
                Types.STRING,
                Types.LONG,
                option(Types.INT)),
            option(Types.LONG),
            option(Types.STRING),
            Types.LONG,
            Types.LIST(Types.LONG),
            Types.OBJECT_ARRAY(Types.LONG),
            traversable(Seq.class, Types.LONG),
            traversable(Seq.class, option(Types.LONG)),
            traversable(Seq.class, Types.LIST(Types.LONG)),
            traversable(scala.collection.immutable.List.class, Types.LONG));
    for (TypeInformation<?> writer : types) {
      for (TypeInformation<?> reader : types) {
        var flinks =
            serializer(reader)
                .snapshotConfiguration()
                .resolveSchemaCompatibility(serializer(writer).snapshotConfiguration());
        String report =
            Command.ferrow("diff", "--json", writer.toString(), reader.toString()).output();
        assertThat(JSON.readTree(report).get("restore").asText())
            .as("%s to %s", writer, reader)
            .isEqualTo(flinks.isIncompatible() ? "refuses" : "as-is");
      }
    }
  }

  @Test
  void javasCodecRefusesThem() throws Exception {
    byte[] bytes = HEX.parseHex(flinksHex(PAIR, new Tuple2<>("a", 1)).trim());
    assertThatThrownBy(() -> RustCodec.of(PAIR.toString()).toJson(bytes))
        .hasMessageContaining("cannot read, write or skip the bytes of " + PAIR);
  }

  private Command run(
      String command, TypeInformation<?> type, String hexOption, String input, String... more)
      throws Exception {
    String file = Files.writeString(folder.resolve("input"), input).toString();
    Stream<String> words = Stream.of(command, "--type", type.toString(), hexOption, "hex", file);
    return Command.ferrow(Stream.concat(words, Stream.of(more)).toArray(String[]::new));
  }

  @SuppressWarnings({"deprecation", "unchecked"})
  private static TypeSerializer<Object> serializer(TypeInformation<?> type) {
    return (TypeSerializer<Object>) type.createSerializer(new ExecutionConfig());
  }

  /** A line of the bytes that Flink writes, and reads back to their end. */
  private static String flinksHex(TypeInformation<?> type, Object value) throws IOException {
    TypeSerializer<Object> serializer = serializer(type);
    DataOutputSerializer out = new DataOutputSerializer(64);
    serializer.serialize(value, out);
    DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
    serializer.deserialize(in);
    assertThat(in.available()).isZero();
    return HEX.formatHex(out.getCopyOfBuffer()) + "\n";
  }
}
