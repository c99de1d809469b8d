package io.ferrow.internal.sql;

import java.util.function.Predicate;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.inference.TypeInference;

/**
 * A {@code #[ferrow::aggregate]}. Flink keeps the accumulator, and each step sends it to Rust.
 *
 * <p>The planner looks for {@code retract} and {@code merge} by reflection, so there is a class for
 * each pair of them that a function may have.
 */
public class RustAggregate extends AggregateFunction<Object, RowData>
    implements SpecializedFunction {
  private static final long serialVersionUID = 1L;

  private static final byte ACCUMULATE = 0;
  private static final byte RETRACT = 1;
  private static final byte MERGE = 2;
  private static final byte VALUE = 3;

  private final Definition definition;
  private final SharedCaller caller;
  private transient Predicate<Object[]> skips;
  private transient RowData.FieldGetter state;
  private transient RowData.FieldGetter result;

  private RustAggregate(Definition definition) {
    this.definition = definition;
    caller = new SharedCaller(definition);
  }

  static RustAggregate of(Definition definition) {
    if (definition.sql().retracts) {
      return definition.sql().merges ? new Both(definition) : new WithoutMerge(definition);
    }
    return definition.sql().merges ? new WithoutRetract(definition) : new RustAggregate(definition);
  }

  @Override
  public void open(FunctionContext context) {
    caller.open(context);
    skips = definition.skips();
    state = RowData.createFieldGetter(definition.accumulator(), 0);
    result = RowData.createFieldGetter(definition.result().copy(true), 1);
  }

  @Override
  public RowData createAccumulator() {
    return new GenericRowData(1);
  }

  /** Called by Flink's generated code, with its internal data structures. */
  public void accumulate(RowData holder, Object... arguments) {
    take(ACCUMULATE, holder, arguments);
  }

  @Override
  public Object getValue(RowData holder) {
    return result.getFieldOrNull(step(VALUE, holder, null, null));
  }

  final void takeBack(RowData holder, Object[] arguments) {
    take(RETRACT, holder, arguments);
  }

  private void take(byte step, RowData holder, Object[] arguments) {
    if (!skips.test(arguments)) {
      change(step, holder, null, GenericRowData.of(arguments));
    }
  }

  final void takeIn(RowData holder, Iterable<RowData> others) {
    for (RowData other : others) {
      change(MERGE, holder, state.getFieldOrNull(other), null);
    }
  }

  /** Flink copies an accumulator into a GenericRowData before it has it changed. */
  private void change(byte step, RowData holder, Object other, RowData arguments) {
    ((GenericRowData) holder)
        .setField(0, state.getFieldOrNull(step(step, holder, other, arguments)));
  }

  private RowData step(byte step, RowData holder, Object other, RowData arguments) {
    return caller.call(GenericRowData.of(step, state.getFieldOrNull(holder), other, arguments));
  }

  @Override
  public boolean isDeterministic() {
    return definition.sql().isDeterministic;
  }

  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    return definition.inference();
  }

  @Override
  public UserDefinedFunction specialize(SpecializedContext context) {
    return definition.specialize(context);
  }

  @Override
  public void close() {
    caller.close();
  }

  @Override
  public String toString() {
    return definition.signature.name();
  }

  /** One that can retract. */
  public static class WithoutMerge extends RustAggregate {
    private static final long serialVersionUID = 1L;

    private WithoutMerge(Definition definition) {
      super(definition);
    }

    public void retract(RowData holder, Object... arguments) {
      takeBack(holder, arguments);
    }
  }

  /** One that can merge. */
  public static final class WithoutRetract extends RustAggregate {
    private static final long serialVersionUID = 1L;

    private WithoutRetract(Definition definition) {
      super(definition);
    }

    public void merge(RowData holder, Iterable<RowData> others) {
      takeIn(holder, others);
    }
  }

  /** One that can retract and merge. */
  public static final class Both extends WithoutMerge {
    private static final long serialVersionUID = 1L;

    private Both(Definition definition) {
      super(definition);
    }

    public void merge(RowData holder, Iterable<RowData> others) {
      takeIn(holder, others);
    }
  }
}
