package io.ferrow.testing;

import io.ferrow.Golden;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** The golden files of {@code tests-interop/corpus}. {@code make corpus} writes them. */
public final class Corpus {
  private Corpus() {}

  /** Asserts that this Flink writes the file as it is committed. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T> void holds(String name, TypeInformation<T> type, T... samples)
      throws IOException {
    holds(Fixtures.built("tests-interop/corpus/" + name + ".jsonl"), type, Arrays.asList(samples));
  }

  /** The same, for a golden file in another place. */
  public static <T> void holds(Path file, TypeInformation<T> type, List<T> samples)
      throws IOException {
    if (Boolean.getBoolean("ferrow.corpus.write")) {
      Golden.write(file, type, samples);
    }
    Golden.assertUnchanged(file, type, samples);
  }

  /** A map from keys and values in turn, which keeps their order and takes null. */
  @SuppressWarnings("unchecked")
  public static <K, V> Map<K, V> map(Object... items) {
    Map<K, V> map = new LinkedHashMap<>();
    for (int i = 0; i < items.length; i += 2) {
      map.put((K) items[i], (V) items[i + 1]);
    }
    return map;
  }
}
