package io.ferrow;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.ferrow.internal.audit.Reports;
import io.ferrow.internal.audit.Survey;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Where a job falls back to Kryo or pickle, or has lost the names of a Row's fields. It needs no
 * Rust function, and runs nothing.
 *
 * <pre>{@code
 * buildJob(env);
 * JobAudit.of(env).assertClean();
 * }</pre>
 */
public final class JobAudit {
  private final Survey survey;

  private JobAudit(Survey survey) {
    this.survey = survey;
  }

  /** Audits a job that is fully built, and has not yet been executed or planned. */
  public static JobAudit of(StreamExecutionEnvironment env) {
    checkArgument(
        !env.getTransformations().isEmpty(),
        "The environment has no operators. Audit it after the job is built, and before execute or"
            + " getStreamGraph, which empty it");
    boolean forcesKryo = env.getConfig().getSerializerConfig().isForceKryoEnabled();
    return new JobAudit(new Survey(env.getTransformations(), forcesKryo));
  }

  /** Whether nothing was found. */
  public boolean isClean() {
    return survey.isClean();
  }

  /** Throws an {@link AssertionError} with the table, unless nothing was found. */
  public void assertClean() {
    if (!isClean()) {
      throw new AssertionError("The job has lost types or field names:\n" + this);
    }
  }

  /** The job as a Mermaid flowchart, with the faulty edges and keyed operators in red. */
  public String toMermaid() {
    return Reports.mermaid(survey);
  }

  /** A table with a line for each finding. */
  @Override
  public String toString() {
    return Reports.table(survey);
  }
}
