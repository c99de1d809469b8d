package io.ferrow.internal.sql;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.inference.TypeInference;

/** A {@code #[ferrow::table]} function. */
public final class RustTable extends TableFunction<Object> implements SpecializedFunction {
  private static final long serialVersionUID = 1L;

  private final Definition definition;
  private final SharedCaller caller;
  private transient Predicate<Object[]> skips;
  private transient Consumer<RowData> emit;

  RustTable(Definition definition) {
    this.definition = definition;
    caller = new SharedCaller(definition);
  }

  @Override
  public void open(FunctionContext context) {
    caller.open(context);
    skips = definition.skips();
    RowData.FieldGetter result = RowData.createFieldGetter(definition.result(), 0);
    emit = row -> collect(result.getFieldOrNull(row));
  }

  /** Called by Flink's generated code, with its internal data structures. */
  public void eval(Object... arguments) {
    if (!skips.test(arguments)) {
      caller.call(GenericRowData.of(arguments), emit);
    }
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
}
