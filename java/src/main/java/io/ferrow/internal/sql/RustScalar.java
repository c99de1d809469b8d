package io.ferrow.internal.sql;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.inference.TypeInference;

/** A {@code #[ferrow::scalar]} function. */
public final class RustScalar extends ScalarFunction implements SpecializedFunction {
  private static final long serialVersionUID = 1L;

  /** From Flink 1.20. Before it, only a function that is not deterministic escapes folding. */
  private static final boolean CAN_DECLINE_FOLDING =
      Stream.of(FunctionDefinition.class.getMethods())
          .anyMatch(method -> method.getName().equals("supportsConstantFolding"));

  private final Definition definition;
  private final SharedCaller caller;
  private transient Predicate<Object[]> skips;
  private transient RowData.FieldGetter result;

  RustScalar(Definition definition) {
    this.definition = definition;
    caller = new SharedCaller(definition);
  }

  @Override
  public void open(FunctionContext context) {
    caller.open(context);
    skips = definition.skips();
    result = RowData.createFieldGetter(definition.result(), 0);
  }

  /** Called by Flink's generated code, with its internal data structures. */
  public Object eval(Object... arguments) {
    return skips.test(arguments)
        ? null
        : result.getFieldOrNull(caller.call(GenericRowData.of(arguments)));
  }

  /** Overrides the method of later Flinks. */
  public boolean supportsConstantFolding() {
    return definition.sql().folds;
  }

  @Override
  public boolean isDeterministic() {
    return definition.sql().folds || CAN_DECLINE_FOLDING && definition.sql().isDeterministic;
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
}
