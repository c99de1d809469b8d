package io.ferrow.internal.protocol;

import io.ferrow.FerrowException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.TaskInfo;

/** A plan of stages, open for one subtask, over any {@link Transport}. */
public final class Session implements AutoCloseable {
  private final Transport transport;
  private final RustLog log;
  private final Stamp stamp = new Stamp();
  private boolean isClosed;

  /** Null unless the function has a context. */
  private StateEvents state;

  private Consumer<Reading> metrics = reading -> {};
  private SchemaRegistry registry;
  private boolean mayReturn;

  /** Takes over {@code transport}, which reaches the library of this name. */
  public Session(Transport transport, String library) {
    this.transport = transport;
    this.log = new RustLog(library);
  }

  /** Takes what hears of the functions' own metrics, from when they are set up. */
  public void reportTo(Consumer<Reading> ownMetrics) {
    metrics = ownMetrics;
  }

  /** Takes what answers for the messages that have Confluent's framing. */
  public void lookUpIn(SchemaRegistry schemas) {
    registry = schemas;
  }

  /** Before it is opened, says whether Rust may return the rest of a batch that has turned slow. */
  public void allowReturns(boolean isAllowed) {
    mayReturn = isAllowed;
  }

  /**
   * Binds each function and sets it up.
   *
   * @param isPacked whether the records come from a shuffle
   * @param shuffle null unless the results go to one
   * @param chunkBytes the size at which a stage passes on the results that it has so far
   * @param subtask null for a SQL function
   */
  public Bound open(
      List<Stage> stages, boolean isPacked, Shuffle shuffle, int chunkBytes, TaskInfo subtask) {
    ByteSink request = Messages.begin(Messages.OPEN);
    stages.forEach(stage -> Fields.write(request, "stage", () -> stage.write(request)));
    Fields.writeFlag(request, "packed", isPacked);
    Fields.writeFlag(request, "may_return", mayReturn);
    if (shuffle != null) {
      Fields.write(request, "shuffle", () -> shuffle.write(request));
    }
    Fields.write(request, "log_level", () -> request.writeByte(log.level()));
    Fields.writeInt(request, "chunk_bytes", chunkBytes);
    if (subtask != null) {
      Fields.write(
          request,
          "subtask",
          () -> {
            request.writeInt(subtask.getIndexOfThisSubtask());
            request.writeInt(subtask.getNumberOfParallelSubtasks());
          });
    }
    List<Bound> replies = new ArrayList<>();
    Consumer<ByteSource> binding =
        expecting(Messages.BOUND, reply -> replies.add(new Bound(reply)));
    // A chunk comes first if there are metrics to declare, and has no results.
    Consumer<ByteSource> declarations = chunksTo(null);
    transport.send(
        request, reply -> (Messages.isChunk(reply) ? declarations : binding).accept(reply));
    transport.receive(0);
    return replies.get(0);
  }

  /** Gives a function its state. */
  public void serve(Store store, CacheWatcher cache) {
    state = new StateEvents(store, cache, transport);
  }

  /** Starts the plan on a batch. Its results come during this call or later ones. */
  public void send(Batch batch, Results results) {
    transport.send(batch.message(), chunksTo(results));
  }

  /** What runs a plan that is neither keyed nor async on a batch, and waits for the results. */
  public Consumer<Batch> exchangeFor(Results results) {
    Consumer<ByteSource> chunks = chunksTo(results);
    return batch -> transport.exchange(batch.message(), chunks);
  }

  /** Passes on the results that have come, and waits until no more batches than this are left. */
  public void receive(int mostInFlight) {
    transport.receive(mostInFlight);
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      try (transport) {
        // The function's state may log, or panic, as it is dropped.
        transport.sendLast(Messages.begin(Messages.CLOSE), expecting(Messages.LOG, reply -> {}));
      }
    }
  }

  private Consumer<ByteSource> chunksTo(Results results) {
    return expecting(Messages.CHUNK, chunk -> readChunk(chunk, results));
  }

  private Consumer<ByteSource> expecting(byte expected, Consumer<ByteSource> onExpected) {
    return reply -> {
      byte kind = Messages.readHeader(reply);
      if (kind == Messages.LOG) {
        log.write(reply);
      } else if (kind == Messages.QUESTION) {
        answer(reply);
      } else {
        Messages.expect(expected, kind);
        onExpected.accept(reply);
      }
    };
  }

  private void answer(ByteSource question) {
    ByteSink answer = Messages.begin(Messages.ANSWER);
    if (question.readBoolean()) {
      answer.writeInt(registry.idOf(question.readText(), question.readText()));
      answer.writeText("");
    } else {
      int id = question.readInt();
      answer.writeInt(id);
      answer.writeText(registry.schemaOf(id).orElse(""));
    }
    transport.answer(answer);
  }

  private void readChunk(ByteSource chunk, Results results) {
    // Under JNI this is the only chance to end a long batch of a task that is being cancelled.
    if (Thread.currentThread().isInterrupted()) {
      throw new FerrowException("The task was interrupted during a batch");
    }
    while (chunk.remaining() > 0) {
      byte event = chunk.readByte();
      if (event == Events.RECORD) {
        results.record(unsigned(chunk), stamp.read(chunk), chunk, chunk.readInt());
      } else {
        readOther(event, chunk, results);
      }
    }
  }

  private void readOther(byte event, ByteSource chunk, Results results) {
    switch (event) {
      case Events.KEPT:
        results.kept(stamp.read(chunk));
        break;
      case Events.FAILURE:
        results.failure(
            unsigned(chunk), stamp.read(chunk), chunk.readText(), chunk, chunk.readInt());
        break;
      case Events.WATERMARK:
        results.watermark(chunk.readLong());
        break;
      case Events.RETURNED:
        results.returned(chunk, chunk.readInt());
        break;
      case Events.DROPPED:
        results.dropped(chunk.readLong());
        break;
      case Events.METRIC:
        metrics.accept(new Reading(chunk));
        break;
      case Events.PROGRESS:
        break;
      case Events.WORK:
        results.work(unsigned(chunk), chunk.readLong(), chunk.readLong(), chunk.readLong());
        break;
      case Events.END:
        results.end();
        break;
      default:
        if (state == null || !state.read(event, chunk)) {
          throw new FerrowException("Rust sent an event of unknown kind " + event);
        }
    }
  }

  private static int unsigned(ByteSource in) {
    return Byte.toUnsignedInt(in.readByte());
  }
}
