package io.ferrow;

import static io.ferrow.testing.Contracts.assertSameType;
import static io.ferrow.testing.Corpus.map;
import static io.ferrow.testing.Fixtures.row;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ferrow.testing.Command;
import io.ferrow.testing.Contracts;
import io.ferrow.testing.Corpus;
import io.ferrow.testing.Samples.Color;
import io.ferrow.testing.Samples.Span;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.tuple.Tuple0;
import org.apache.flink.api.java.tuple.Tuple1;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Either;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java that {@code ferrow gen} writes, compiled and compared with Flink's own types. */
@Tag("portable")
class ContractJavaTest {
  private static final String[] ODD_NAMES =
      ("user id|user_id|userId|USER_ID|user_id_2|姓名|が|か\u3099|ＩＤ|id|😀|𠮷|type|gen|class|None"
              + "|self|Self|super|crate|_||1st|\"); System.exit(1); //|it's|\"\"\"|*/|{0}|a`b|\\"
              + "|\\u0022|\\中|中\\u000a|\\N{DASH}|line\nend\r|\0007|\033[2J|\u0085|a\u202eb\u2066"
              + "|\u2028|__fields|@Point")
          .split("\\|");
  private static final LocalDateTime LEAP_DAY = LocalDateTime.parse("2024-02-29T12:34:56.789");
  private static final Instant MOMENT = Instant.parse("2024-02-29T12:34:56.123456789Z");
  private static final BigDecimal PRICE = new BigDecimal("19.90");

  private static Map<String, TypeInformation<?>> awkward;
  private static Map<String, TypeInformation<?>> jvm;

  @TempDir private Path folder;

  @BeforeAll
  static void compile(@TempDir Path one, @TempDir Path other) throws Exception {
    awkward = Contracts.javaTypes(Contracts.file("awkward.toml"), one);
    jvm = Contracts.javaTypes(Contracts.file("jvm.toml"), other);
  }

  private Path contract(String file, String types) throws IOException {
    return Files.writeString(folder.resolve(file), "ferrow_contract = 1\n[types]\n" + types);
  }

  /** Flink's bytes for the generated Rust to read. */
  @SuppressWarnings("unchecked")
  private static void writes(String name, TypeInformation<?> type, Row... samples)
      throws IOException {
    Path file = Contracts.file("golden/" + name + ".jsonl");
    Corpus.holds(file, (TypeInformation<Row>) type, List.of(samples));
  }

  @Test
  void oddNamesArriveAsTheyAre() {
    assertThat(((RowTypeInfo) awkward.get("NAMES")).getFieldNames()).containsExactly(ODD_NAMES);
  }

  @Test
  void constantsAreWhatOneWouldDeclareByHand() {
    TypeInformation<Row> point = row("x", Types.INT, "y", Types.INT);
    TypeInformation<?> stops = Types.MAP(point, Types.LIST(row("place", point, "other", point)));
    assertSameType(awkward.get("ROUTE"), row("stop", row("name", Types.STRING), "stops", stops));
    assertSameType(
        awkward.get("FROM_SOURCE"),
        row("id", Types.LONG, "tags", Types.OBJECT_ARRAY(Types.STRING)));
    assertSameType(jvm.get("SPAN"), Types.POJO(Span.class));
    assertSameType(jvm.get("COLOR"), Types.ENUM(Color.class));
    assertSameType(
        ((ExternalTypeInfo<?>) awkward.get("LINE")).getDataType().getLogicalType(),
        LogicalTypeParser.parse(
            "ROW<`unit price` DECIMAL(10, 2) NOT NULL, `姓名 \"x\"` VARCHAR(20), `select` CHAR(3)>",
            getClass().getClassLoader()));
  }

  @Test
  void flinkDescribesEachConstantAsTheContractDoes() throws Exception {
    assertDescribed("awkward.toml", awkward);
    assertDescribed("jvm.toml", jvm);
  }

  /** Makes a contract of the types that Flink holds, and compares it with the original. */
  private void assertDescribed(String file, Map<String, TypeInformation<?>> types)
      throws Exception {
    StringBuilder described = new StringBuilder();
    for (Map.Entry<String, TypeInformation<?>> constant : types.entrySet()) {
      String text = RustCodec.of(constant.getValue()).typeText();
      described.append(String.format("%s = '''%s'''%n", typeName(constant.getKey()), text));
    }
    String fromFlink = contract(file, described.toString()).toString();
    Command run = Command.ferrow("check", fromFlink, "--older", Contracts.file(file).toString());
    assertThat(run.status()).as(run.toString()).isZero();
    assertThat(run.output().lines())
        .hasSize(types.size())
        .allSatisfy(line -> assertThat(line).endsWith("has the same type"));
  }

  private static String typeName(String constant) {
    return Stream.of(constant.split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(joining());
  }

  @Test
  void anEnumThatHasDriftedFromTheContractIsRefused() throws IOException {
    Path drifted =
        contract(
            "drifted.toml",
            "C = 'EnumTypeInfo<" + Color.class.getName() + ", constants = [BLUE, GREEN]>'");
    assertThatThrownBy(() -> Contracts.javaTypes(drifted, folder))
        .rootCause()
        .hasMessageEndingWith("[DARK_RED, GREEN, BLUE], but the contract lists [BLUE, GREEN]");
  }

  @Test
  void rowsTooWideForOneJavaMethodCompile() throws Exception {
    List<String> names = IntStream.range(0, 5000).mapToObj(i -> "c" + i).toList();
    String types =
        String.format(
            "Wide = 'Row(%s)'%nTable = 'ROW<%s>'",
            names.stream().map(name -> name + ": Long").collect(joining(", ")),
            names.stream().map(name -> name + " INT").collect(joining(", ")));
    Map<String, TypeInformation<?>> wide = Contracts.javaTypes(contract("c.toml", types), folder);
    TypeInformation<?>[] longs =
        Collections.nCopies(names.size(), Types.LONG).toArray(TypeInformation<?>[]::new);
    assertSameType(wide.get("WIDE"), Types.ROW_NAMED(names.toArray(String[]::new), longs));
    assertThat(((ExternalTypeInfo<?>) wide.get("TABLE")).getDataType())
        .hasToString(
            names.stream().map(name -> "`" + name + "` INT").collect(joining(", ", "ROW<", ">")));
  }

  @Test
  @Tag("corpus")
  void flinkWritesADataStreamRow() throws IOException {
    Row point = Row.of(1, null);
    Row times =
        Row.of(
            new Date(86_400_000),
            new Time(45_296_789),
            Timestamp.from(MOMENT),
            LEAP_DAY.toLocalDate(),
            LEAP_DAY.toLocalTime(),
            LEAP_DAY);
    Row arrays =
        Row.of(
            new double[] {0.5},
            new String[] {"a", null},
            new Long[] {1L, null},
            new Integer[] {null, 2},
            new Row[] {point, null},
            new byte[] {-128, 4});
    Row full =
        Row.of(
            Row.of(IntStream.range(0, ODD_NAMES.length).boxed().toArray()),
            Row.of("é", List.of(point), MOMENT, Row.of(Row.of(1L))),
            Row.of(),
            Row.of(1L, "a"),
            Row.of(Row.of("home"), map(point, List.of(Row.of(point, Row.of(2, 3))))),
            times,
            arrays,
            Row.of(List.of(Row.of(Tuple1.of(PRICE), longestTuple(point)))),
            Row.of(1L, new String[] {"new"}),
            Row.of(asList((Object) null), Tuple2.of(null, 1L), map(null, null)));
    writes("stream", awkward.get("STREAM"), full, new Row(full.getArity()));
  }

  private static Tuple longestTuple(Row point) {
    Object[] first = {(byte) 1, (short) 2, 3, 4L, 5f, 6d, true, "8", new byte[] {9}};
    Tuple tuple = Tuple.newInstance(Tuple.MAX_ARITY);
    IntStream.range(0, 23).forEach(i -> tuple.setField(i < first.length ? first[i] : (long) i, i));
    tuple.setField(Tuple2.of(23L, point), 23);
    tuple.setField(Row.of(24L), 24);
    return tuple;
  }

  @Test
  @Tag("corpus")
  void flinkWritesATableRow() throws IOException {
    Row full =
        Row.of(
            7L,
            new Row[] {Row.of(PRICE, "姓名", null)},
            map(LEAP_DAY.toLocalDate(), PRICE),
            map(null, 2),
            new byte[16],
            new byte[] {1},
            LEAP_DAY,
            MOMENT,
            Row.of(),
            Row.of(true, (byte) 1, (short) 2, 3, 4f, 5d, new byte[] {6}, LEAP_DAY.toLocalTime()),
            Row.of(Period.ofMonths(14), Duration.ofMillis(-1500)));
    Row sparse = Row.of(8L, null, null, null, null, null, LEAP_DAY, null, null, null, null);
    writes("sale", awkward.get("SALE"), full, sparse);
  }

  @Test
  @Tag("corpus")
  void flinkWritesTheTypesThatPythonLacks() throws IOException {
    Span span = new Span(5, "a");
    Row full =
        Row.of(
            Color.DARK_RED,
            asList(span, null),
            Either.Right(span),
            map(Color.BLUE, 2),
            '中',
            new char[] {'a'},
            BigInteger.TWO.pow(70),
            null,
            Tuple0.INSTANCE,
            new String[] {"a", null},
            PRICE,
            map(Tuple3.of(Either.Right(PRICE), null, null), 1L));
    writes("everything", jvm.get("EVERYTHING"), full, new Row(full.getArity()));
  }
}
