package io.ferrow.internal.sql;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.types.TableTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentCount;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.ConstantArgumentCount;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.inference.Signature;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;

/**
 * Checks a call while it is planned.
 *
 * <p>Flink is left to widen only numbers, text and bytes. Its cast of a ROW would pair the fields
 * by position, and that of a decimal or a time would round.
 */
final class Parameters implements InputTypeStrategy {
  private static final int DIGITS_OF_A_BIGINT = 19;

  private final Definition function;

  Parameters(Definition function) {
    this.function = function;
  }

  @Override
  public ArgumentCount getArgumentCount() {
    return ConstantArgumentCount.of(function.sql().parameters.size());
  }

  @Override
  public Optional<List<DataType>> inferInputTypes(CallContext call, boolean throwOnFailure) {
    try {
      List<LogicalType> chosen = choose(call.getArgumentDataTypes());
      Bridge.tryCheck(
          function.signature,
          function.withArguments(chosen).plan().first().types(),
          NativeDirectory.from());
      return Optional.of(chosen.stream().map(Definition::internal).collect(Collectors.toList()));
    } catch (SchemaMismatchException e) {
      if (throwOnFailure) {
        throw new ValidationException(e.getMessage());
      }
      return Optional.empty();
    }
  }

  /** The types that the arguments are to have. */
  List<LogicalType> choose(List<DataType> actual) {
    List<LogicalType> chosen = new ArrayList<>();
    function
        .sql()
        .parameters
        .forEach(
            (name, sql) -> {
              LogicalType declared = TableTypes.parseLogical(sql);
              LogicalType given = actual.get(chosen.size()).getLogicalType();
              chosen.add(choose(declared, given).copy(given.isNullable()));
            });
    return chosen;
  }

  private static LogicalType choose(LogicalType declared, LogicalType given) {
    if (given.is(LogicalTypeRoot.NULL)) {
      return declared;
    }
    if (declared.is(LogicalTypeRoot.DECIMAL)) {
      boolean isWhole = given.is(LogicalTypeFamily.INTEGER_NUMERIC);
      return isWhole ? new DecimalType(DIGITS_OF_A_BIGINT, 0) : given;
    }
    boolean widens =
        declared.isAnyOf(
            LogicalTypeFamily.NUMERIC,
            LogicalTypeFamily.CHARACTER_STRING,
            LogicalTypeFamily.BINARY_STRING);
    // Flink would also cast an interval of one field, and so hide its unit.
    return widens
            && !given.is(LogicalTypeFamily.INTERVAL)
            && LogicalTypeCasts.supportsImplicitCast(given, declared.copy(true))
        ? declared
        : given;
  }

  @Override
  public List<Signature> getExpectedSignatures(FunctionDefinition definition) {
    List<Signature.Argument> arguments = new ArrayList<>();
    function
        .sql()
        .parameters
        .forEach((name, sql) -> arguments.add(Signature.Argument.of(name, anyPrecision(sql))));
    return List.of(Signature.of(arguments));
  }

  private static String anyPrecision(String sql) {
    return sql.replaceAll("\\b(DECIMAL|TIME|TIMESTAMP|TIMESTAMP_LTZ)\\([\\d, ]+\\)", "$1");
  }
}
