package io.ferrow.internal.sql;

import io.ferrow.FerrowException;
import java.io.Serializable;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;

/**
 * Gives one function object one {@link Caller}, however often it is opened, and lets threads take
 * turns with it.
 *
 * <p>Flink's generated classes share their function objects. An async lookup join makes a hundred
 * instances, opens each, and calls them on the connector's threads.
 */
final class SharedCaller implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Definition definition;
  private final ReentrantLock turn = new ReentrantLock();
  private transient int opens;
  private transient volatile Caller caller;

  SharedCaller(Definition definition) {
    this.definition = definition;
  }

  synchronized void open(FunctionContext context) {
    if (opens == 0) {
      caller = new Caller(definition, context);
    }
    opens++;
  }

  /** Each result has bytes of its own, so it may be kept. */
  void call(RowData input, Consumer<RowData> results) {
    turn.lock();
    try {
      opened().call(input, results);
    } finally {
      turn.unlock();
    }
  }

  /** The result of a function that gives exactly one. */
  RowData call(RowData input) {
    turn.lock();
    try {
      return opened().call(input);
    } finally {
      turn.unlock();
    }
  }

  private Caller opened() {
    Caller open = caller;
    if (open == null) {
      throw new FerrowException(
          "Rust function " + definition.signature.name() + " was called while it is not open");
    }
    return open;
  }

  synchronized void close() {
    if (opens == 0 || --opens > 0) {
      return;
    }
    Caller last = caller;
    caller = null;
    // A connector's thread may still be in a call, and a task that is closing must not wait for it.
    if (!turn.tryLock()) {
      last.abandon();
      return;
    }
    try {
      last.close();
    } finally {
      turn.unlock();
    }
  }
}
