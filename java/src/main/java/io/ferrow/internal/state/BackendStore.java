package io.ferrow.internal.state;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Bound;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps state and timers just where a Java {@code KeyedProcessFunction} would. */
public final class BackendStore implements Store {
  private final List<Declaration> members;
  private final Access[] states;
  private final Keys keys;
  private final BackendTimers timers;
  private final UnaryOperator<String> report;

  /** Registers the states. Takes what makes a sentence about the function. */
  public BackendStore(
      List<Declaration> members,
      Bound bound,
      Registry registry,
      Keys keys,
      BackendTimers timers,
      UnaryOperator<String> report)
      throws Exception {
    this.members = members;
    this.keys = keys;
    this.timers = timers;
    this.report = report;
    states = registry.register(members, bound.ofStates().iterator(), bound.migrations);
  }

  @Override
  public void select(ByteSource key, int length) {
    keys.select(key, length);
  }

  @Override
  public boolean find(int member, int most, int mostBytes, ByteSink items) {
    try {
      return states[member].find(most, mostBytes, items);
    } catch (Exception e) {
      throw failure("read", member, e);
    }
  }

  @Override
  public void findEntry(int member, ByteSource key, ByteSink items) {
    try {
      ((MapAccess) states[member]).findEntry(key, items);
    } catch (Exception e) {
      throw failure("read", member, e);
    }
  }

  @Override
  public void change(int member, Change change, ByteSource items, int end) {
    try {
      states[member].change(change, items, end);
    } catch (Exception e) {
      throw failure("write", member, e);
    }
  }

  private FerrowException failure(String verb, int member, Exception cause) {
    String name = members.get(member).name;
    return new FerrowException(
        report.apply("cannot " + verb + " its state \"" + name + "\": " + cause.getMessage()),
        cause);
  }

  @Override
  public void setTimer(boolean isEventTime, long time) {
    timers.set(isEventTime, time);
  }

  @Override
  public void deleteTimer(boolean isEventTime, long time) {
    timers.delete(isEventTime, time);
  }
}
