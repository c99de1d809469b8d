package io.ferrow.internal.plan;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Member.Role;
import io.ferrow.internal.protocol.Windows;
import io.ferrow.internal.protocol.Windows.Clock;
import java.lang.reflect.Field;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.assigners.WindowStagger;
import org.apache.flink.streaming.api.windowing.triggers.PurgingTrigger;

/**
 * Reads Flink's own assigners, triggers and evictors, and refuses any other. A subclass could do
 * anything, so each is known by its exact class.
 */
final class StockWindows {
  private static final String PACKAGE = "org.apache.flink.streaming.api.windowing.";

  private final Use use;
  private final Windows windows = new Windows();

  private StockWindows(Use use) {
    this.use = use;
  }

  /** The windows that a window function has been given. */
  static Windows of(Use use) {
    Settings settings = use.settings;
    if (settings.assigner == null) {
      throw new FerrowException(
          use.report("is a window function, so give it its windows with .inWindows(...)"));
    }
    StockWindows stock = new StockWindows(use);
    stock.readAssigner(settings.assigner);
    stock.readTrigger(
        settings.trigger == null ? settings.assigner.getDefaultTrigger() : settings.trigger);
    if (settings.evictor != null) {
      stock.readEvictor(settings.evictor);
    }
    stock.windows.lateness = settings.latenessMillis;
    stock.windows.keepsLateRecords = settings.lateTag != null;
    return stock.windows;
  }

  private void readAssigner(WindowAssigner<?, ?> assigner) {
    windows.domain = assigner.isEventTime() ? Clock.EVENT_TIME : Clock.PROCESSING_TIME;
    switch (nameOf(assigner)) {
      case "assigners.TumblingEventTimeWindows":
      case "assigners.TumblingProcessingTimeWindows":
        WindowStagger stagger = field(assigner, "windowStagger");
        if (stagger != WindowStagger.ALIGNED) {
          throw refusal("WindowStagger." + stagger, "give the windows an offset in its place");
        }
        windows.size = field(assigner, "size");
        windows.slide = windows.size;
        windows.offset = field(assigner, "globalOffset");
        break;
      case "assigners.SlidingEventTimeWindows":
      case "assigners.SlidingProcessingTimeWindows":
        windows.size = field(assigner, "size");
        windows.slide = field(assigner, "slide");
        windows.offset = field(assigner, "offset");
        break;
      case "assigners.EventTimeSessionWindows":
      case "assigners.ProcessingTimeSessionWindows":
        windows.gap = field(assigner, "sessionTimeout");
        readSessions();
        break;
      case "assigners.DynamicEventTimeSessionWindows":
      case "assigners.DynamicProcessingTimeSessionWindows":
        readSessions();
        break;
      case "assigners.GlobalWindows":
        break;
      default:
        throw refusal(
            "the assigner " + assigner.getClass().getName(),
            "use Flink's tumbling, sliding, session or global windows, or a process function");
    }
  }

  private void readSessions() {
    windows.areSessions = true;
    if (!use.signature.merges()) {
      throw refusal("sessions", "give its aggregate `fn merge(&mut self, other: Self)`");
    }
  }

  private void readTrigger(Object trigger) {
    String name = nameOf(trigger);
    switch (name) {
      case "triggers.PurgingTrigger":
        windows.purges = true;
        readTrigger(((PurgingTrigger<?, ?>) trigger).getNestedTrigger());
        break;
      case "triggers.ContinuousEventTimeTrigger":
      case "triggers.ContinuousProcessingTimeTrigger":
        windows.interval = field(trigger, "interval");
        if (windows.interval <= 0) {
          throw refusal("the trigger " + trigger, "its interval must be at least a millisecond");
        }
        windows.trigger = name.contains("EventTime") ? Clock.EVENT_TIME : Clock.PROCESSING_TIME;
        break;
      case "triggers.EventTimeTrigger":
      case "assigners.GlobalWindows$EndOfStreamTrigger":
        windows.trigger = Clock.EVENT_TIME;
        break;
      case "triggers.ProcessingTimeTrigger":
        windows.trigger = Clock.PROCESSING_TIME;
        break;
      case "triggers.CountTrigger":
        windows.count = field(trigger, "maxCount");
        break;
      case "assigners.GlobalWindows$NeverTrigger":
        break;
      default:
        throw refusal(
            "the trigger " + trigger.getClass().getName(),
            "use Flink's time, count, continuous or purging triggers, or a process function");
    }
  }

  private void readEvictor(Object evictor) {
    String name = "the evictor " + evictor.getClass().getName();
    if (!nameOf(evictor).equals("evictors.CountEvictor")) {
      throw refusal(name, "use CountEvictor, or take a Vec of the records and choose among them");
    }
    if (use.signature.members().get(0).role != Role.LIST) {
      throw refusal(name, "that needs all the records, so take a Vec of them");
    }
    windows.kept = Math.max(0, this.<Long>field(evictor, "maxCount"));
    windows.evictsAfter = field(evictor, "doEvictAfter");
  }

  private static String nameOf(Object part) {
    String name = part.getClass().getName();
    return name.startsWith(PACKAGE) ? name.substring(PACKAGE.length()) : "";
  }

  /** Most of these classes have no getters. */
  @SuppressWarnings("unchecked")
  private <T> T field(Object part, String name) {
    try {
      Field field = part.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return (T) field.get(part);
    } catch (ReflectiveOperationException e) {
      throw refusal("this Flink's " + part.getClass().getName(), "it has no field " + name);
    }
  }

  private FerrowException refusal(String what, String advice) {
    return new FerrowException(use.report("cannot use " + what + "; " + advice));
  }
}
