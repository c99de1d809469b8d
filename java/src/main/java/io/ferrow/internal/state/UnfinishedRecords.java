package io.ferrow.internal.state;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Returned;
import io.ferrow.internal.protocol.TypeTree;
import io.ferrow.internal.protocol.Versions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * Keeps the records that still wait at a barrier in that snapshot alone.
 *
 * <p>Flink would put a state in every later snapshot too, even an empty one, and no other operator
 * could restore those. So each snapshot has a state of its own, which is then taken out of the
 * backend.
 */
public final class UnfinishedRecords {
  public static final String REMEDY =
      "Restore it in the job that wrote it, stop that job with a savepoint, and use the savepoint";

  private static final String PREFIX = "ferrow-unfinished-records-";

  /** Snapshots hold this layout, so every later release must read it. */
  private static final int VERSION = 1;

  private static final BytePrimitiveArraySerializer BYTES = BytePrimitiveArraySerializer.INSTANCE;

  private final OperatorStateStore store;
  private final TaskInfo subtask;
  private final byte[] form;
  private final TypeSerializer<Object> keys;
  private final TypeSerializer<Object> originals;
  private final UnaryOperator<String> report;

  private List<String> restoredNames = List.of();

  /** Null unless the last snapshot had records. */
  private ListState<byte[]> last;

  /**
   * Takes what makes a sentence about the function.
   *
   * @param form every type that the records' bytes depend on
   * @param keys null for a function with no key
   */
  public UnfinishedRecords(
      OperatorStateStore store,
      TaskInfo subtask,
      TypeTree form,
      TypeSerializer<Object> keys,
      TypeSerializer<Object> originals,
      UnaryOperator<String> report) {
    this.store = store;
    this.subtask = subtask;
    this.form = form.encode();
    this.keys = keys;
    this.originals = originals;
    this.report = report;
  }

  public static boolean isTheirState(String name) {
    return name.startsWith(PREFIX);
  }

  /** Puts these in the snapshot that is being taken, in place of any earlier ones. */
  public void snapshot(long checkpointId, List<Returned> records) throws Exception {
    if (last != null) {
      last.clear();
      last = null;
      unregister();
    }
    if (!records.isEmpty()) {
      // Flink would not register a name again, and a rewritten savepoint starts its ids anew.
      String name = PREFIX + checkpointId;
      last = state(restoredNames.contains(name) ? name + "-again" : name);
      last.add(encode(records));
    }
  }

  /** Takes this subtask's out of the state that has been restored, in order. */
  public List<Returned> take() throws Exception {
    List<Returned> records = new ArrayList<>();
    restoredNames =
        store.getRegisteredStateNames().stream()
            .filter(UnfinishedRecords::isTheirState)
            .collect(Collectors.toList());
    for (String name : restoredNames) {
      ListState<byte[]> state = state(name);
      for (byte[] part : state.get()) {
        decode(new DataInputDeserializer(part), records);
      }
      state.clear();
    }
    unregister();
    return records;
  }

  /** With a key, every subtask gets all the records, and picks its own. */
  private ListState<byte[]> state(String name) throws Exception {
    var descriptor = new ListStateDescriptor<>(name, new UnfinishedSerializer());
    return keys == null ? store.getListState(descriptor) : store.getUnionListState(descriptor);
  }

  /** Flink has no call for this, but the names are a view of its states. */
  private void unregister() {
    store.getRegisteredStateNames().removeIf(UnfinishedRecords::isTheirState);
  }

  private byte[] encode(List<Returned> records) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(form.length);
    out.writeByte(VERSION);
    BYTES.serialize(form, out);
    out.writeInt(subtask.getNumberOfParallelSubtasks());
    for (Returned record : records) {
      if (keys != null) {
        keys.serialize(record.key, out);
      }
      BYTES.serialize(record.events, out);
      out.writeBoolean(record.original != null);
      if (record.original != null) {
        originals.serialize(record.original, out);
      }
    }
    return out.getCopyOfBuffer();
  }

  private void decode(DataInputDeserializer in, List<Returned> records) throws IOException {
    Versions.check(
        "the snapshot holds unfinished records in format", in.readUnsignedByte(), VERSION);
    if (!Arrays.equals(BYTES.deserialize(in), form)) {
      throw refusal("its input, its key or the fields that it reads have changed");
    }
    int parallelism = in.readInt();
    if (keys == null && parallelism != subtask.getNumberOfParallelSubtasks()) {
      throw refusal("they keep their order only at the parallelism of " + parallelism);
    }
    while (in.available() > 0) {
      Returned record =
          new Returned(keys == null ? null : keys.deserialize(in), BYTES.deserialize(in));
      record.original = in.readBoolean() ? originals.deserialize(in) : null;
      if (keys == null || isOwn(record.key)) {
        records.add(record);
      }
    }
  }

  private boolean isOwn(Object key) {
    return subtask.getIndexOfThisSubtask()
        == KeyGroupRangeAssignment.assignKeyToParallelOperator(
            key, subtask.getMaxNumberOfParallelSubtasks(), subtask.getNumberOfParallelSubtasks());
  }

  /** It does not suppress restarts, since a job that fails for good may delete its checkpoints. */
  private FerrowException refusal(String reason) {
    return new FerrowException(
        report.apply(
            "cannot take the records that it had not finished at the snapshot: "
                + reason
                + ". "
                + REMEDY));
  }
}
