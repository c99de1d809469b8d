package io.ferrow.examples.weblogs;

import java.io.File;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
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
import org.apache.flink.util.Collector;

/** Reads a log file, plain or gzipped, as numbered lines on an embedded Flink. */
final class LogFile {
  static final TypeInformation<Row> LINE =
      Types.ROW_NAMED(new String[] {"number", "text"}, Types.LONG, Types.STRING);

  private LogFile() {}

  static DataStream<Row> lines(File file) {
    Configuration onLoopback =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    FileSource<String> source =
        FileSource.forRecordStreamFormat(new TextLineInputFormat(), Path.fromLocalFile(file))
            // By default Flink passes over a file whose name starts with . or _.
            .setFileEnumerator(() -> new NonSplittingRecursiveEnumerator(path -> true))
            .build();
    return StreamExecutionEnvironment.createLocalEnvironment(1, onLoopback)
        .fromSource(source, WatermarkStrategy.noWatermarks(), file.getName())
        .flatMap(new Numberer(), LINE);
  }

  private static final class Numberer implements FlatMapFunction<String, Row> {
    private static final long serialVersionUID = 1L;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private long number;

    @Override
    public void flatMap(String line, Collector<Row> out) {
      number++;
      String text = line.replace(BYTE_ORDER_MARK, "").strip();
      if (!text.isEmpty()) {
        out.collect(Row.of(number, text));
      }
    }
  }
}
