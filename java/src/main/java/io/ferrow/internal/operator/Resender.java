package io.ferrow.internal.operator;

import io.ferrow.internal.runtime.ReturnQueue;
import java.lang.reflect.Method;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailbox;

/**
 * Decides when returned records are sent again.
 *
 * <p>One mail sends them all, so the task reads no input until they are done, as if they were still
 * in its channels. Between two of them it yields to other mail, such as a checkpoint's.
 */
final class Resender {
  /** How long the task's other mail waits, once the record at hand is done. */
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** How long a barrier waits, so that its snapshot need not hold records that are quick. */
  private static final long BARRIER_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final ReturnQueue returns;
  private final StreamTask<?, ?> task;

  /**
   * At this priority, it yields to all mail. No operator yields to it in the middle of a record.
   */
  private final MailboxExecutor mailbox;

  private boolean isPosted;

  Resender(ReturnQueue returns, StreamTask<?, ?> task) {
    this.returns = returns;
    this.task = task;
    mailbox = task.getMailboxExecutorFactory().createExecutor(TaskMailbox.MIN_PRIORITY);
    returns.onWaiting(this::post);
  }

  private void post() {
    if (!isPosted) {
      isPosted = true;
      mailbox.execute(this::resendAll, "Ferrow's returned records");
    }
  }

  private void resendAll() {
    while (!returns.isEmpty()) {
      if (!mailbox.tryYield()) {
        returns.resend(TURN_NANOS);
      }
    }
    isPosted = false;
  }

  /** Holds back an operator before this one in its chain. */
  void afterInput() {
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
