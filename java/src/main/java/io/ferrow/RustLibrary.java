package io.ferrow;

import io.ferrow.internal.loading.PackagedLibrary;
import io.ferrow.internal.protocol.Signature;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The functions in a jar that {@code ferrow package} wrote.
 *
 * <pre>{@code
 * RustLibrary lib = RustLibrary.fromResource("pricing");
 * SingleOutputStreamOperator<Row> priced = lib.function("price").applyTo(orders);
 * }</pre>
 *
 * <p>Building a job reads only the signatures in the jar. The Rust code is loaded when an operator
 * opens, from the job's class loader.
 */
public final class RustLibrary {
  private final PackagedLibrary library;

  private RustLibrary(PackagedLibrary library) {
    this.library = library;
  }

  /**
   * Finds a library through the thread's context class loader, which is the job's.
   *
   * @param name the crate's library name
   * @throws FerrowException if there is no such library, or it is from a newer Ferrow
   */
  public static RustLibrary fromResource(String name) {
    return fromResource(name, Thread.currentThread().getContextClassLoader());
  }

  /** Like {@link #fromResource(String)}, through the given class loader. */
  public static RustLibrary fromResource(String name, ClassLoader classLoader) {
    return new RustLibrary(PackagedLibrary.find(name, classLoader));
  }

  /**
   * One of the functions that the library lists in {@code ferrow::export!}.
   *
   * @throws FerrowException if there is none of this name
   */
  public RustFunction function(String name) {
    return new RustFunction(library, library.signature(name));
  }

  /** The names of its SQL functions, of which it must have one. */
  List<String> sqlFunctions() {
    List<String> names =
        library.catalog().stream()
            .filter(signature -> signature.sql() != null)
            .map(Signature::name)
            .collect(Collectors.toList());
    if (names.isEmpty()) {
      throw new FerrowException(
          "Rust library "
              + library.name()
              + " has no SQL function; mark one with #[ferrow::scalar], table or aggregate");
    }
    return names;
  }
}
