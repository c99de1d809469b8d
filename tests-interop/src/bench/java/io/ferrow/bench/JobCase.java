package io.ferrow.bench;

import static org.apache.flink.util.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.function.FunctionUtils;

/** Two sides of a job. {@code JobCase NAME SIDE} runs one of them as a contender. */
final class JobCase extends Case {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Side base;
  private final Side other;
  private final Job job;

  JobCase(String name, String group, Side base, Side other, Job job) {
    super(name, group);
    this.base = base;
    this.other = other;
    this.job = job;
  }

  public static void main(String[] args) throws Exception {
    Job job = ((JobCase) Cases.named(args[0])).job;
    Embedded.run(job.build(Side.valueOf(args[1]), Feed.inTurns()), Embedded::keep);
  }

  @Override
  void check() throws Exception {
    List<String> expected = outputs(Side.JAVA);
    checkState(!expected.isEmpty(), "%s has no outputs", name);
    job.checkTwin(expected);
    for (Side side : List.of(base, other)) {
      checkState(
          side == Side.JAVA || outputs(side).equals(expected),
          "The outputs of %s differ between %s and Java",
          name,
          side);
    }
  }

  private List<String> outputs(Side side) throws Exception {
    List<String> outputs = new ArrayList<>();
    Embedded.run(
        job.build(side, job.checkedFeed()),
        FunctionUtils.uncheckedConsumer(output -> outputs.add(text(output))));
    return job.comparable(outputs);
  }

  /** Loses nothing, and outlives an object that is reused. */
  private static String text(Object output) throws Exception {
    if (output instanceof byte[]) {
      return new String((byte[]) output, StandardCharsets.ISO_8859_1);
    }
    return JSON.writeValueAsString(
        output instanceof RowData ? SqlJobs.unpack((RowData) output) : output);
  }

  @Override
  Duel duel() throws Exception {
    return Duel.ofJobs(
        Jvm.command(JobCase.class, name, base.name()),
        Jvm.command(JobCase.class, name, other.name()));
  }
}
