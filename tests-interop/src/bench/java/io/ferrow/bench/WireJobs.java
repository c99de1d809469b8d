package io.ferrow.bench;

import io.ferrow.RustLibrary;
import io.ferrow.WireRow;
import io.ferrow.WireRowSchema;
import io.ferrow.WireRowType;
import io.ferrow.WireRows;
import io.ferrow.internal.codec.Codec;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.serialization.TypeInformationSerializationSchema;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/** Jobs whose source decodes messages and whose sink encodes them, as Kafka's do. */
final class WireJobs {
  private static Codec reader;

  private final Workload workload;
  private final boolean isKeyed;
  private final StreamExecutionEnvironment env;
  private final long passes;

  private WireJobs(String work, StreamExecutionEnvironment env, long passes) {
    workload = Workload.named(work);
    isKeyed = work.startsWith("keyed");
    this.env = env;
    this.passes = passes;
  }

  /** The side is "java", "codec" for Java with Ferrow's codec, "rust", or "memcpy" for no work. */
  static void run(
      String work,
      String side,
      StreamExecutionEnvironment env,
      long passes,
      Consumer<Object> onMessage)
      throws Exception {
    WireJobs job = new WireJobs(work, env, passes);
    switch (side) {
      case "java":
        job.inJava(onMessage);
        break;
      case "codec":
        job.inJavaWithOwnCodec(onMessage);
        break;
      case "rust":
        job.inRust(onMessage);
        break;
      default:
        // The chain makes the copy.
        Jobs.run(
            job.source(bytes -> bytes, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO),
            onMessage);
    }
  }

  static byte[][] messages(Workload workload) {
    return Stream.of(workload.rows)
        .map(flinkSchema(workload.type)::serialize)
        .toArray(byte[][]::new);
  }

  private static TypeInformationSerializationSchema<Row> flinkSchema(TypeInformation<Row> type) {
    return new TypeInformationSerializationSchema<>(
        type, type.createSerializer(new SerializerConfigImpl()));
  }

  private <T> DataStream<T> source(MapFunction<byte[], T> decoder, TypeInformation<T> type) {
    return Jobs.source(env, messages(workload), decoder, type, passes);
  }

  private DataStream<Row> mapInJava(MapFunction<byte[], Row> decoder) {
    DataStream<Row> rows = source(decoder, workload.type);
    return (isKeyed ? rows.keyBy(row -> row.<String>getFieldAs(1), Types.STRING) : rows)
        .map(workload.inJava, JavaFunctions.PRICED);
  }

  private void inJava(Consumer<Object> onMessage) throws Exception {
    TypeInformationSerializationSchema<Row> out = flinkSchema(JavaFunctions.PRICED);
    Jobs.run(
        mapInJava(flinkSchema(workload.type)::deserialize),
        row -> onMessage.accept(out.serialize((Row) row)));
  }

  private void inJavaWithOwnCodec(Consumer<Object> onMessage) throws Exception {
    reader = new Codecs().of(workload.type);
    Codec writer = new Codecs().of(JavaFunctions.PRICED);
    ByteSink sink = new ByteSink();
    Jobs.run(
        mapInJava(message -> (Row) reader.read(new ByteSource(message))),
        row -> {
          sink.truncate(0);
          writer.write(row, sink);
          onMessage.accept(sink.toArray());
        });
  }

  private void inRust(Consumer<Object> onMessage) throws Exception {
    WireRowType type = WireRowType.of(workload.type);
    DataStream<WireRow> rows = source(new WireRowSchema(type)::deserialize, type);
    DataStream<WireRow> priced =
        RustLibrary.fromResource("bench")
            .function(workload.inRust)
            .applyTo(isKeyed ? WireRows.keyBy(rows, "user") : rows);
    WireRowSchema out = new WireRowSchema(WireRows.typeOf(priced));
    Jobs.run(priced, row -> onMessage.accept(out.serialize((WireRow) row)));
  }
}
