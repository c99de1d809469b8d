package io.ferrow.internal.state;

import io.ferrow.FerrowException;
import io.ferrow.internal.codec.Codecs;
import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Member.Role;
import io.ferrow.internal.protocol.Store;
import io.ferrow.internal.protocol.TypeTree;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.InternalTimerService;

/** Keeps state and timers just where a Java {@code KeyedProcessFunction} would. */
public final class BackendStore implements Store {
  private final List<Declaration> members;
  private final Access[] states;
  private final Keys keys;
  private final InternalTimerService<VoidNamespace> timers;
  private final Fetches fetches;
  private final UnaryOperator<String> report;

  /**
   * Registers the states.
   *
   * @param projections what Rust reads of each state's parts
   * @param report makes a sentence about the function
   */
  public BackendStore(
      RuntimeContext context,
      List<Declaration> members,
      Iterator<TypeTree> projections,
      Keys keys,
      InternalTimerService<VoidNamespace> timers,
      Fetches fetches,
      UnaryOperator<String> report) {
    this.members = members;
    this.keys = keys;
    this.timers = timers;
    this.fetches = fetches;
    this.report = report;
    Codecs codecs = new Codecs(type -> context.createSerializer(type));
    states =
        members.stream()
            .map(member -> register(context, member, projections, codecs))
            .toArray(Access[]::new);
  }

  /** Null for a side output. */
  private Access register(
      RuntimeContext context, Declaration member, Iterator<TypeTree> projections, Codecs codecs) {
    if (member.role == Role.SIDE_OUTPUT) {
      return null;
    }
    Part[] parts =
        member.parts().stream()
            .map(type -> new Part(type, projections.next(), codecs))
            .toArray(Part[]::new);
    switch (member.role) {
      case LIST:
        return new ListAccess(context, member, parts[0]);
      case MAP:
        if (keys.goesByEquals() && !MapAccess.hasEquality(parts[0].type, false)) {
          throw new FerrowException(
              report.apply(
                  String.format(
                      "has keys of %s in its map \"%s\", and this state backend would never find"
                          + " one again, since it compares them by identity. Put an array or bytes"
                          + " in a struct, and give a class its equals.",
                      parts[0].type, member.name)));
        }
        return new MapAccess(context, member, parts[0], parts[1]);
      default:
        return new ValueAccess(context, member, parts[0], keys);
    }
  }

  @Override
  public void fetching(int member, boolean isForEntry) {
    fetches.count(members.get(member).name, isForEntry);
  }

  @Override
  public boolean find(int member, int slot, int most, ByteSink items) {
    try {
      return !keys.selectForReading(slot) || states[member].find(slot, most, items);
    } catch (Exception e) {
      throw failure("read", member, e);
    }
  }

  @Override
  public void findEntry(int member, int slot, ByteSource key, ByteSink items) {
    try {
      if (keys.selectForReading(slot)) {
        ((MapAccess) states[member]).findEntry(key, items);
      } else {
        key.skip(key.readInt());
      }
    } catch (Exception e) {
      throw failure("read", member, e);
    }
  }

  @Override
  public void change(int member, int slot, Change change, ByteSource items, int end) {
    try {
      if (!states[member].changeInPlace(slot, items, end)) {
        keys.select(slot);
        states[member].change(change, items, end);
      }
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
  public void setTimer(int slot, boolean isEventTime, long time) {
    keys.select(slot);
    if (isEventTime) {
      timers.registerEventTimeTimer(VoidNamespace.INSTANCE, time);
    } else {
      timers.registerProcessingTimeTimer(VoidNamespace.INSTANCE, time);
    }
  }

  @Override
  public void deleteTimer(int slot, boolean isEventTime, long time) {
    keys.select(slot);
    if (isEventTime) {
      timers.deleteEventTimeTimer(VoidNamespace.INSTANCE, time);
    } else {
      timers.deleteProcessingTimeTimer(VoidNamespace.INSTANCE, time);
    }
  }
}
