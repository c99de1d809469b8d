package io.ferrow.internal.plan;

import io.ferrow.internal.codec.BadValueException;
import io.ferrow.internal.protocol.Bound;
import io.ferrow.internal.protocol.Session;
import io.ferrow.internal.protocol.Side;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.types.Descriptions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;

/** The steps that one operator or one SQL call runs: all that travels to the TaskManagers. */
public final class Plan implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String library;

  /** Each takes the results of the one before it. Only the first may have a context. */
  public final ArrayList<Step> steps;

  /** The options that are the operator's, such as its host and its batches. */
  public final Settings settings;

  /** Null unless the results leave as packs. */
  private KeyBy keyBy;

  /** Of two inputs, those whose records come as packs. */
  private final EnumSet<Side> packedSides = EnumSet.noneOf(Side.class);

  Plan(List<Step> steps) {
    this.steps = new ArrayList<>(steps);
    library = first().use.library;
    settings = Settings.ofOperator(steps);
  }

  /** The plan of a SQL function, whose input Rust knows as {@code described}. */
  public static Plan ofCall(
      Use use, TypeInformation<?> input, TypeTree described, TypeInformation<?> output) {
    Step step = new Step(use, input, output, null);
    step.input = described;
    return new Plan(List.of(step));
  }

  public Step first() {
    return steps.get(0);
  }

  /** The step that makes the results, or null if all are filters. */
  public Step maker() {
    return steps.stream().filter(step -> !step.isFilter()).reduce((a, b) -> b).orElse(null);
  }

  public Step last() {
    return steps.get(steps.size() - 1);
  }

  public TypeInformation<?> resultType() {
    return last().resultType();
  }

  /** The type of the operator's stream. */
  public TypeInformation<?> streamType() {
    return sendsPacks() ? PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO : resultType();
  }

  /**
   * Has Rust pack the results for the next plan, by the fields in these positions.
   *
   * @param keyFields null if the packs go on with no shuffle
   * @param side null unless that plan has two inputs
   */
  public void sendPacksTo(Plan receiver, List<Integer> keyFields, Side side) {
    keyBy = new KeyBy(this, keyFields, receiver, side);
    if (side != null) {
      receiver.packedSides.add(side);
    }
    first().isInputWhole |= first().isFilter();
    receiver.first().isPacked = true;
    receiver.first().isInputWhole = true;
    receiver.steps.forEach(step -> step.readsOriginals = false);
  }

  public boolean sendsPacks() {
    return keyBy != null;
  }

  public boolean takesPacks() {
    return first().isPacked;
  }

  public boolean takesPacksOn(Side side) {
    return packedSides.contains(side);
  }

  /** The step that makes the watermarks, or null if the input's own go on. */
  public Step watermarker() {
    return steps.stream()
        .filter(step -> step.settings.outOfOrdernessMillis != null)
        .findAny()
        .orElse(null);
  }

  /** Whether a stage must see each watermark, even when no records are on their way. */
  public boolean needsWatermarks() {
    return sendsPacks() || first().windows != null || watermarker() != null;
  }

  /** Whether each result is one of Java's own records, which every step has kept. */
  public boolean emitsOriginals() {
    return maker() == null && !sendsPacks() && !takesPacks();
  }

  public boolean isKeyed() {
    return first().keyType != null;
  }

  /** Whether a step gets a whole batch at once. */
  public boolean takesBatches() {
    return steps.stream().anyMatch(step -> step.use.signature.takesBatches());
  }

  /** Whether Java may have to emit one of its own records after Rust has seen it. */
  public boolean needsOriginals() {
    return emitsOriginals()
        || steps.stream().anyMatch(step -> step.readsOriginals && step.failureTag() != null);
  }

  /** Its functions, for the operator's name and for errors that are no one step's. */
  public String name() {
    return steps.stream().map(step -> step.function).collect(Collectors.joining(" > "));
  }

  /** Binds each function and sets it up. */
  public Bound open(Session session, Subtask subtask) {
    session.allowReturns(subtask.mayReturn);
    return session.open(
        steps.stream().map(step -> step.toStage(subtask)).collect(Collectors.toList()),
        takesPacks(),
        sendsPacks() ? keyBy.toShuffle(subtask.packing) : null,
        settings.chunkBytes(),
        subtask.info);
  }

  /**
   * Every type that the bytes of a record in a batch depend on, and what Java keeps beside them.
   */
  public TypeTree formOfInput(Bound bound) {
    Step first = first();
    List<TypeTree> types = new ArrayList<>(List.of(bound.ofInput()));
    types.add(needsOriginals() ? first.input : Descriptions.describe(Types.VOID));
    types.add(Descriptions.describe(isKeyed() ? first.keyType : Types.VOID));
    if (takesPacks() && first.windows != null) {
      // A sum is an accumulator.
      types.addAll(first.members.get(0).describeParts());
    }
    return TypeTree.tupleOf(types);
  }

  public void checkSize(int recordBytes) {
    if (recordBytes > settings.maxRecordBytes) {
      throw BadValueException.uncarriable(
          String.format(
              "the record takes %d bytes, and the limit is %d; raise it with withMaxRecordBytes",
              recordBytes, settings.maxRecordBytes));
    }
  }
}
