package io.ferrow.internal.sql;

import java.util.function.Consumer;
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
  private transient Caller caller;
  private transient Consumer<RowData> emit;

  RustTable(Definition definition) {
    this.definition = definition;
  }

  @Override
  public void open(FunctionContext context) {
    caller = new Caller(definition, context);
    RowData.FieldGetter result = RowData.createFieldGetter(definition.result(), 0);
    emit = row -> collect(result.getFieldOrNull(row));
  }

  /** Called by Flink's generated code, with its internal data structures. */
  public void eval(Object... arguments) {
    caller.call(GenericRowData.of(arguments), emit);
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
    if (caller != null) {
      caller.close();
    }
  }

  @Override
  public String toString() {
    return definition.signature.name();
  }
}
