package io.ferrow.internal.loading;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Signature;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** A function library in a jar that {@code ferrow package} wrote. */
public final class PackagedLibrary {
  private final String name;
  private final NativeBuilds builds;

  private PackagedLibrary(String name, NativeBuilds builds) {
    this.name = name;
    this.builds = builds;
  }

  /** Finds a library and checks its versions, without loading its code. */
  public static PackagedLibrary find(String name, ClassLoader classLoader) {
    String folder = "META-INF/ferrow/libraries/" + name + "/";
    if (classLoader.getResource(folder + NativeBuilds.MANIFEST) == null) {
      throw new FerrowException(
          "There is no Rust library \""
              + name
              + "\" on the job's class path. Add the jar that `ferrow package` wrote,"
              + " and use the library name that it printed, in which a crate's - is _");
    }
    return new PackagedLibrary(name, new NativeBuilds("Rust library " + name, folder, classLoader));
  }

  public String name() {
    return name;
  }

  /** The signatures of its functions. */
  public List<Signature> catalog() {
    try {
      return Signature.readCatalog(builds.read("signatures.bin"));
    } catch (IndexOutOfBoundsException e) {
      throw builds.damaged("its signatures cannot be read", e);
    }
  }

  /** The signature of one of its functions. */
  public Signature signature(String function) {
    List<Signature> catalog = catalog();
    for (Signature signature : catalog) {
      if (signature.name().equals(function)) {
        return signature;
      }
    }
    String names = catalog.stream().map(Signature::name).collect(Collectors.joining(", "));
    throw new FerrowException(
        "Rust library "
            + name
            + " has no function \""
            + function
            + "\". Its ferrow::export! lists: "
            + names);
  }

  /** The SHA-256 of each of its builds. */
  public Collection<String> hashes() {
    return builds.hashes();
  }

  /** Unpacks ferrow.jar's sidecar and this library, for as long as {@code start} runs on them. */
  public <T> T withSidecar(NativeDirectory directory, BiFunction<Path, Path, T> start) {
    NativeBuilds sidecar =
        new NativeBuilds("Ferrow's sidecar", NativeBuilds.SIDECAR, getClass().getClassLoader());
    return directory.load(
        sidecar, program -> directory.load(builds, code -> start.apply(program, code)));
  }

  NativeBuilds builds() {
    return builds;
  }
}
