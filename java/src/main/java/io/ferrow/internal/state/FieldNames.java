package io.ferrow.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.loading.Bridge;
import io.ferrow.internal.loading.Bridge.Conversion;
import io.ferrow.internal.loading.NativeDirectory;
import io.ferrow.internal.protocol.Member.Role;
import io.ferrow.internal.protocol.StoredTypes;
import io.ferrow.internal.protocol.WireType;
import io.ferrow.internal.types.Descriptions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.state.OperatorStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StatePartitionStreamProvider;

/**
 * Keeps the field names that Flink's snapshots lack, and refuses a restore that would misread.
 *
 * <p>They are raw operator state, which a Java operator drops. It would carry managed state forward
 * unread, and the names would come back stale.
 */
public final class FieldNames {
  /** No state has this name. */
  private static final String KEY = "";

  /** Leads the name under which a state that is bound by position has its Rust types too. */
  private static final String IN_RUST = "\0";

  private final Map<String, WireType> types = new TreeMap<>();

  public FieldNames(TypeInformation<?> key, List<Declaration> members) {
    types.put(KEY, Descriptions.describe(key));
    for (Declaration member : members) {
      if (member.role != Role.SIDE_OUTPUT) {
        types.put(member.name, Descriptions.describe(member.wholeType()));
      }
      if (member.inRust != null) {
        types.put(IN_RUST + member.name, member.inRust);
      }
    }
  }

  /**
   * Flink deals partitions out in turn. With one for each key group, every subtask gets some at any
   * parallelism. They all start at the same bytes.
   */
  public void snapshot(OperatorStateCheckpointOutputStream out, int keyGroups) throws IOException {
    for (int i = 0; i < keyGroups; i++) {
      out.startNewPartition();
    }
    StoredTypes.write(types, out);
  }

  /**
   * Checks a snapshot's types against today's.
   *
   * @param report makes a sentence about the function
   * @return false if the snapshot has none
   */
  public boolean restore(
      Iterable<StatePartitionStreamProvider> partitions,
      NativeDirectory directory,
      UnaryOperator<String> report)
      throws IOException {
    Map<String, WireType> stored = new TreeMap<>();
    // Flink closes a stream only when the iterator moves on.
    for (StatePartitionStreamProvider partition : partitions) {
      if (stored.isEmpty()) {
        stored.putAll(StoredTypes.read(partition.getStream()));
      }
    }
    stored.forEach(
        (name, before) -> {
          // Flink keeps a state that is no longer declared, so its names are kept too.
          WireType now = types.putIfAbsent(name, before);
          if (now != null && !now.equals(before)) {
            Bridge.load(directory);
            check(name, before, now, report);
          }
        });
    return !stored.isEmpty();
  }

  private static void check(
      String name, WireType before, WireType now, UnaryOperator<String> report) {
    String diff =
        new String(Bridge.convert(Conversion.RESTORE, before.encode(), now.encode(), 0), UTF_8);
    if (diff.isEmpty()) {
      return;
    }
    throw new SchemaMismatchException(report.apply(problem(name)) + "\n\n" + diff);
  }

  private static String problem(String name) {
    if (name.equals(KEY)) {
      return "would misread the keys in the savepoint. Key the stream by the writer's type.";
    }
    String advice =
        name.startsWith(IN_RUST)
            ? "It is bound by position, so keep the Rust fields as the writer had them"
            : "Give the writer's type to .withState(...), which binds the Rust fields by name";
    return String.format(
        "would misread the state \"%s\" in the savepoint. %s; or rename the state to start it"
            + " empty.",
        name.replace(IN_RUST, ""), advice);
  }
}
