package io.ferrow.internal.operator;

import io.ferrow.FerrowException;
import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.plan.Plan;
import io.ferrow.internal.plan.Planner;
import io.ferrow.internal.plan.Use;
import io.ferrow.internal.protocol.Signature;
import io.ferrow.internal.protocol.TypeTree.Tag;
import io.ferrow.internal.types.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plans a pipeline's operators for their streams, and adds them to the job. */
public final class Attachment {
  private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

  private final ReadableConfig job;
  private final Planner planner;

  /** The second stream, until a step has taken it; or null. */
  private DataStream<?> second;

  private Attachment(ReadableConfig job, DataStream<?> second) {
    this.job = job;
    this.second = second;
    planner = new Planner(NativeDirectory.from(job));
  }

  /**
   * Plans each segment for the stream or the segment before it, and gives the last's results.
   *
   * @param second null unless one of the segments has two inputs
   */
  public static <R> SingleOutputStreamOperator<R> attach(
      DataStream<?> input, DataStream<?> second, List<Segment> segments) {
    Attachment attachment =
        new Attachment(input.getExecutionEnvironment().getConfiguration(), second);
    if (second != null && segments.stream().noneMatch(it -> it.first().signature.takesEither())) {
      throw new SchemaMismatchException(noTakerOfTwo(segments));
    }
    Node last = attachment.chain(input, segments);
    if (attachment.second != null) {
      throw new SchemaMismatchException(
          last.plan
              .first()
              .report(
                  "has its Eithers from the step before it, so nothing takes the second stream"));
    }
    return last.add();
  }

  private static String noTakerOfTwo(List<Segment> segments) {
    for (Segment segment : segments) {
      for (Use use : segment.uses) {
        if (use.signature.takesEither()) {
          return use.report(
              "can take two streams only at the start of an operator; apply the steps before it"
                  + " separately");
        }
      }
    }
    return segments
        .get(0)
        .first()
        .report(
            "is applied to two streams, but no step takes two. Make its input an Either, or name an"
                + " on_broadcast function.");
  }

  private Node chain(DataStream<?> input, List<Segment> segments) {
    boolean isConnected = segments.stream().anyMatch(it -> it.second != null);
    Node last = null;
    for (Segment segment : segments) {
      Inlet first = last == null ? inletOf(input, segment) : new Inlet(last);
      boolean hasOneKey =
          segment.hasOneKey()
              || segment.first().signature.isKeyOptional()
                  && first.keyedBy(segment.key).keyType() == null;
      List<Inlet> inlets =
          new ArrayList<>(List.of(first.keyedBy(hasOneKey ? List.of() : segment.key)));
      if (segment.second != null) {
        DataStream<?> stream = takeSecond(segment);
        inlets.add(new Inlet(chain(stream, segment.second.segments)).keyedBy(segment.second.key));
      } else if (!isConnected && second != null && takesTwo(segment, first, last == null)
          || segment.first().signature.needsTwoStreams()) {
        inlets.add(inletOf(takeSecond(segment), segment));
      }
      if (hasOneKey && inlets.size() == 2) {
        throw new SchemaMismatchException(
            segment.first().report("joins two streams by their keys, so give its first a keyBy"));
      }
      last = new Node(plan(segment, inlets), hasOneKey, inlets, planner);
    }
    return last;
  }

  /** A later step's Eithers may be the results of the step before it. */
  private static boolean takesTwo(Segment segment, Inlet first, boolean isFirst) {
    return segment.first().signature.takesEither()
        && (isFirst || FlinkTypes.tagOf(first.type()) != Tag.EITHER);
  }

  private DataStream<?> takeSecond(Segment segment) {
    DataStream<?> taken = second;
    if (taken == null) {
      throw new SchemaMismatchException(
          segment
              .first()
              .report(
                  "takes two streams, so call applyTo(first, second). A pipeline can have one such"
                      + " step."));
    }
    second = null;
    return taken;
  }

  private static Inlet inletOf(DataStream<?> stream, Segment reader) {
    Encoding.checkUnions(stream, reader.first()::report);
    return new Inlet(stream);
  }

  private Plan plan(Segment segment, List<Inlet> inlets) {
    Use first = segment.first();
    Inlet left = inlets.get(0);
    TypeInformation<?> key = first.signature.isKeyed() ? left.keyType() : null;
    Plan plan =
        inlets.size() == 1
            ? planner.plan(segment.uses, left.type(), key)
            : planner.plan(segment.uses, left.type(), inlets.get(1).type(), key);
    if (!Bridge.isAvailable()) {
      LOG.warn(
          "ferrow.jar has no bridge for this platform, so Rust function {} is checked against its"
              + " stream only when the job starts",
          plan.name());
    }
    if (first.signature.isKeyed() && key == null) {
      throw new SchemaMismatchException(
          first.report("has keyed state, so apply it to the result of keyBy"));
    }
    if (inlets.size() == 2) {
      checkSecondKey(first, key, inlets.get(1).keyType());
    }
    if (first.signature.kind() == Signature.Kind.REDUCE
        && job.get(ExecutionOptions.RUNTIME_MODE) != RuntimeExecutionMode.STREAMING
        && !job.get(ExecutionOptions.USE_BATCH_STATE_BACKEND)) {
      throw new FerrowException(
          first.report(
              "cannot tell where a key ends in BATCH mode; turn on "
                  + ExecutionOptions.USE_BATCH_STATE_BACKEND.key()));
    }
    return plan;
  }

  /** Each key is null for a stream that has none. */
  private static void checkSecondKey(Use use, TypeInformation<?> first, TypeInformation<?> second) {
    String problem = null;
    if (use.signature.takesBroadcast()) {
      problem = second == null ? null : "broadcasts its second stream, so give that no keyBy";
    } else if (first == null) {
      return;
    } else if (second == null) {
      problem = "has keyed state, so its second stream needs a keyBy too";
    } else if (!first.equals(second) || arePermuted(first, second)) {
      problem =
          "has the key "
              + first
              + " for its first stream and "
              + second
              + " for its second. Key both by the same types, in the same order.";
    }
    if (problem != null) {
      throw new SchemaMismatchException(use.report(problem));
    }
  }

  /** Flink compares two keys by position, and the names of two streams' fields may well differ. */
  private static boolean arePermuted(TypeInformation<?> first, TypeInformation<?> second) {
    if (FlinkTypes.tagOf(first) != Tag.ROW) {
      return false;
    }
    List<String> names = FlinkTypes.fieldNames(first);
    List<String> others = FlinkTypes.fieldNames(second);
    return !names.equals(others) && others.containsAll(names);
  }

  /** Whether this is an operator that has been added here. */
  public static boolean isRust(StreamOperator<?> operator) {
    return operator instanceof RustOperator;
  }
}
