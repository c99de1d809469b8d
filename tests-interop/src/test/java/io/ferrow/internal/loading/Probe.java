package io.ferrow.internal.loading;

import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Results;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.protocol.Stage;
import io.ferrow.internal.protocol.StageTypes;
import io.ferrow.internal.protocol.Stamp;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.types.Descriptions;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;

/** Calls a function with no job around it. Tests load this class into class loaders of its own. */
public final class Probe implements ToLongFunction<String> {
  private static final TypeTree LONG = Descriptions.describe(Types.LONG);

  /** Prints the outcome of a load through the directory given. */
  public static void main(String[] args) {
    System.out.println("calls: " + new Probe().applyAsLong(args[0]));
  }

  /** Loads the greeter library through a directory, and returns its count of calls in this JVM. */
  @Override
  public long applyAsLong(String directory) {
    Configuration configuration = new Configuration();
    configuration.setString("ferrow.native.dir", directory);
    long[] calls = new long[1];
    try (Session session = open("greeter", "count_calls", NativeDirectory.from(configuration))) {
      call(session, 0, count -> calls[0] = count);
    }
    return calls[0];
  }

  static Session open(String library, String function, NativeDirectory directory) {
    Session session =
        new Session(
            JniTransport.connect(
                PackagedLibrary.find(library, Probe.class.getClassLoader()), directory),
            library);
    try {
      StageTypes stageTypes = new StageTypes(false, LONG, LONG);
      session.open(
          List.of(new Stage(function, stageTypes, Map.of(), null, Stage.OnFailure.FAIL)),
          false,
          null,
          1024,
          null);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    return session;
  }

  static void call(Session session, long input, LongConsumer outputs) {
    Batch batch = new Batch();
    batch.addRecord(input, false, 0, (value, out) -> out.writeLong(value));
    session.send(
        batch,
        new Results() {
          @Override
          public void record(int port, Stamp stamp, ByteSource record, int length) {
            outputs.accept(record.readLong());
          }

          @Override
          public void kept(Stamp stamp) {
            throw new AssertionError("not a filter");
          }

          @Override
          public void failure(
              int stage, Stamp stamp, String message, ByteSource record, int length) {
            throw new AssertionError(message);
          }

          @Override
          public void watermark(long timestamp) {
            throw new AssertionError("none was sent");
          }

          @Override
          public void returned(ByteSource in, int keyLength) {
            throw new AssertionError("it may not");
          }

          @Override
          public void dropped(long records) {}

          @Override
          public void work(int stage, long rowsIn, long rowsOut, long nanos) {}

          @Override
          public void end() {}
        });
  }
}
