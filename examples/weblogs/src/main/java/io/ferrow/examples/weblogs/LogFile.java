package io.ferrow.examples.weblogs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.enumerate.NonSplittingRecursiveEnumerator;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/** Reads a log file, plain or gzipped, as numbered lines of bytes on an embedded Flink. */
final class LogFile {
  static final TypeInformation<Row> RAW_LINE =
      Types.ROW_NAMED(
          new String[] {"number", "bytes"}, Types.LONG, Types.PRIMITIVE_ARRAY(Types.BYTE));

  private LogFile() {}

  static DataStream<Row> lines(File file) {
    Configuration onLoopback =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    // Flink reads lines only as text, and this charset keeps every byte as it is.
    FileSource<String> source =
        FileSource.forRecordStreamFormat(
                new TextLineInputFormat(ISO_8859_1.name()), Path.fromLocalFile(file))
            // By default Flink passes over a file whose name starts with . or _.
            .setFileEnumerator(() -> new NonSplittingRecursiveEnumerator(path -> true))
            .build();
    return StreamExecutionEnvironment.createLocalEnvironment(1, onLoopback)
        .fromSource(source, WatermarkStrategy.noWatermarks(), file.getName())
        .map(new Numberer(), RAW_LINE);
  }

  private static final class Numberer implements MapFunction<String, Row> {
    private static final long serialVersionUID = 1L;

    private long number;

    @Override
    public Row map(String line) {
      return Row.of(++number, line.getBytes(ISO_8859_1));
    }
  }
}
