package io.ferrow.internal.operator;

import io.ferrow.internal.runtime.ReturnQueue;
import java.lang.reflect.Method;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailbox;

/**
 * Decides when returned records are sent again: in turns, with the task's other mail between them.
 *
 * <p>The task goes on reading a record between two turns. So a barrier in its input is seen, and
 * its source does not seem idle. Two are finished for each that joins, so the queue shrinks.
 */
final class Resender {
  /** How long the task's other mail waits, once the record at hand is done. */
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** How long a barrier waits, so that its snapshot need not hold records that are quick. */
  private static final long BARRIER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final ReturnQueue returns;
  private final boolean takesPacks;
  private final StreamTask<?, ?> task;

  /**
   * At this priority, it yields to all mail. No operator yields to it in the middle of a record.
   */
  private final MailboxExecutor mailbox;

  /** It is while any record waits. */
  private boolean isPosted;

  /** Until the first turn, an operator before this one may still be emitting a whole batch. */
  private boolean hasHadTurn;

  Resender(ReturnQueue returns, boolean takesPacks, StreamTask<?, ?> task) {
    this.returns = returns;
    this.takesPacks = takesPacks;
    this.task = task;
    mailbox = task.getMailboxExecutorFactory().createExecutor(TaskMailbox.MIN_PRIORITY);
    returns.onWaiting(this::post);
  }

  private void post() {
    if (!isPosted) {
      isPosted = true;
      mailbox.execute(this::turn, "Ferrow's returned records");
    }
  }

  private void turn() {
    returns.resend(TURN_NANOS);
    // A pack is many records, so with one between two turns the queue would never end.
    while (takesPacks && task.isRunning() && !returns.isEmpty()) {
      if (!mailbox.tryYield()) {
        returns.resend(TURN_NANOS);
      }
    }
    isPosted = false;
    hasHadTurn = !returns.isEmpty();
    if (hasHadTurn) {
      post();
    }
  }

  void afterInput() {
    if (isPosted) {
      catchUp();
    }
  }

  private void catchUp() {
    if (hasHadTurn) {
      returns.resend(0);
      returns.resend(0);
    }
    while (returns.isOverfull()) {
      returns.resend(TURN_NANOS);
    }
  }

  /** The savepoint that stops a job waits for them all, so that any job can restore it. */
  void beforeBarrier() throws ReflectiveOperationException {
    returns.resend(isStopping() ? Long.MAX_VALUE : BARRIER_NANOS);
  }

  /** Flink tells an operator the purpose of a barrier only when that has left. Its task knows. */
  private boolean isStopping() throws ReflectiveOperationException {
    Method stoppingId = StreamTask.class.getDeclaredMethod("getSynchronousSavepointId");
    stoppingId.setAccessible(true);
    return ((OptionalLong) stoppingId.invoke(task)).isPresent();
  }
}
