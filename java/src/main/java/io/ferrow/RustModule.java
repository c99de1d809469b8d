package io.ferrow;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.ferrow.internal.sql.FlinkNames;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.module.Module;

/**
 * The scalar, table and aggregate functions of Rust libraries, for SQL and the Table API.
 *
 * <pre>{@code
 * tableEnv.loadModule("pricing", RustModule.of(RustLibrary.fromResource("pricing")));
 * }</pre>
 *
 * <p>Instances are immutable: each option returns a new module.
 */
public final class RustModule implements Module {
  private final String prefix;

  /** By their SQL names, which have no case. */
  private final Map<String, RustFunction> functions;

  private RustModule(String prefix, Map<String, RustFunction> functions) {
    this.prefix = prefix;
    this.functions = functions;
  }

  /**
   * Every SQL function of these libraries, under its Rust name.
   *
   * @throws FerrowException if a library has none, or a name is taken by Flink or another library
   */
  public static RustModule of(RustLibrary... libraries) {
    return withPrefix("", libraries);
  }

  /** Like {@link #of}, with this before each name. */
  public static RustModule withPrefix(String prefix, RustLibrary... libraries) {
    Map<String, RustFunction> functions = new TreeMap<>();
    for (RustLibrary library : libraries) {
      for (String rustName : library.sqlFunctions()) {
        String name = sqlName(prefix + rustName);
        if (FlinkNames.has(name)) {
          throw new FerrowException(
              "Rust function "
                  + name
                  + " has the name of one of Flink's own. Rename it, or give the module a prefix");
        }
        if (functions.put(name, library.function(rustName)) != null) {
          throw new FerrowException(
              "Two Rust functions are called " + name + " in SQL; rename one");
        }
      }
    }
    return new RustModule(prefix, functions);
  }

  private static String sqlName(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Gives a value to the {@code Setup} of the function with this Rust name. */
  public RustModule withParameter(String function, String name, String value) {
    RustFunction chosen = functions.get(sqlName(prefix + function));
    checkArgument(
        chosen != null, "There is no SQL function %s. There are %s", function, functions.keySet());
    return with(each -> each == chosen ? each.withParameter(name, value) : each);
  }

  /** As {@link RustFunction#inSidecar}. Each call then waits for a round trip. */
  public RustModule inSidecar() {
    return with(RustFunction::inSidecar);
  }

  /** As {@link RustFunction#inWorker}, with the token from {@code FERROW_WORKER_TOKEN}. */
  public RustModule inWorker(String address) {
    return with(each -> each.inWorker(address));
  }

  private RustModule with(UnaryOperator<RustFunction> change) {
    Map<String, RustFunction> changed = new TreeMap<>(functions);
    changed.replaceAll((name, function) -> change.apply(function));
    return new RustModule(prefix, changed);
  }

  @Override
  public Set<String> listFunctions() {
    return Set.copyOf(functions.keySet());
  }

  @Override
  public Optional<FunctionDefinition> getFunctionDefinition(String name) {
    return Optional.ofNullable(functions.get(sqlName(name)))
        .map(function -> function.inSql().toFunction());
  }
}
