package io.ferrow.sql;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.AsyncLookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.FunctionContext;

/** The connector {@code threaded}: it looks a number up as its digits, on several threads. */
public final class ThreadedLookup implements DynamicTableSourceFactory, LookupTableSource {
  /** This JVM's child processes when the first row was looked up. */
  static volatile long children;

  @Override
  public String factoryIdentifier() {
    return "threaded";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(DynamicTableSourceFactory.Context context) {
    return this;
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    return AsyncLookupFunctionProvider.of(new Digits());
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return factoryIdentifier();
  }

  /** Flink's generated code calls it. */
  public static final class Digits extends AsyncLookupFunction {
    private static final long serialVersionUID = 1L;

    private transient ExecutorService threads;

    @Override
    public void open(FunctionContext context) {
      threads = Executors.newFixedThreadPool(8);
    }

    @Override
    public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
      long id = key.getLong(0);
      if (id == 1) {
        children = ProcessHandle.current().children().count();
      }
      CompletableFuture<Collection<RowData>> row =
          new CompletableFuture<>() {
            // Otherwise the task's own thread would go on with a row that has come already.
            @Override
            public CompletableFuture<Collection<RowData>> whenComplete(
                BiConsumer<? super Collection<RowData>, ? super Throwable> action) {
              return whenCompleteAsync(action, threads);
            }
          };
      row.complete(List.of(GenericRowData.of(id, StringData.fromString(Long.toString(id)))));
      return row;
    }

    @Override
    public void close() {
      threads.shutdownNow();
    }
  }
}
