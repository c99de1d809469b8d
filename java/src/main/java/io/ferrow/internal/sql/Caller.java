package io.ferrow.internal.sql;

import io.ferrow.FerrowException;
import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.operator.Settings;
import io.ferrow.internal.protocol.Batch;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Results;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.protocol.Transport;
import io.ferrow.internal.rows.BadValueException;
import io.ferrow.internal.rows.Codec;
import io.ferrow.internal.rows.Codecs;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.ExceptionUtils;

/** Calls a SQL function with one row, and waits for its results. It serves one call at a time. */
final class Caller implements Results, AutoCloseable {
  /** Flink never closes a function in a batch OVER, an interval join or a source's watermark. */
  private static final Cleaner CLEANER = Cleaner.create();

  private final String function;
  private final Transport transport;
  private final Session session;
  private final Runnable exchange;
  private final Batch batch = new Batch(1);
  private final BiConsumer<Object, ByteSink> writer;
  private final Codec reader;
  private final Consumer<RowData> keep = row -> last = row;
  private Consumer<RowData> onResult;
  private RowData last;

  /** What ended a call early. The replies that it left would go to the next call. */
  private Throwable brokenBy;

  Caller(Definition definition, FunctionContext context) {
    function = definition.signature.name();
    Codecs codecs = new Codecs();
    writer = codecs.of(InternalTypeInfo.of(definition.input()))::writePresent;
    reader = codecs.of(InternalTypeInfo.of(definition.output()));
    Settings settings = definition.settings;
    PackagedLibrary library = PackagedLibrary.find(definition.library, classLoaderOf(context));
    transport = settings.host.connect(library, function, settings.hangTimeout);
    CLEANER.register(this, transport::close);
    session = new Session(transport, definition.library);
    exchange = session.exchangeOf(batch, this);
    try {
      session.open(function, definition.wiring(), settings.parameters, settings.chunkBytes(), null);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** The context of a watermark that is pushed into its source has none. */
  private static ClassLoader classLoaderOf(FunctionContext context) {
    try {
      return context.getUserCodeClassLoader();
    } catch (TableException none) {
      return Thread.currentThread().getContextClassLoader();
    }
  }

  void call(RowData input, Consumer<RowData> results) {
    if (brokenBy != null) {
      ExceptionUtils.rethrow(brokenBy);
    }
    onResult = results;
    batch.clear();
    try {
      batch.addRecord(input, false, 0, writer);
    } catch (BadValueException e) {
      throw new FerrowException(
          "Rust function " + function + " cannot take its arguments: " + e.getMessage());
    }
    try {
      exchange.run();
    } catch (RuntimeException | Error e) {
      brokenBy = e;
      throw e;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  RowData call(RowData input) {
    call(input, keep);
    return last;
  }

  @Override
  public void output(int tag, int index, ByteSource record, int length) {
    onResult.accept((RowData) reader.read(record));
  }

  @Override
  public void failure(int index, String message) {
    throw new FerrowException(message);
  }

  @Override
  public void forward(int index) {}

  @Override
  public void watermark(long timestamp) {}

  @Override
  public void end(long nanos) {}

  /** Ends the session while another thread is in a call. */
  void abandon() {
    transport.close();
  }

  @Override
  public void close() {
    session.close();
  }
}
