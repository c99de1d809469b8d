package io.ferrow.internal.operator;

import io.ferrow.SchemaMismatchException;
import io.ferrow.internal.protocol.Member.Role;
import io.ferrow.internal.state.Declaration;
import io.ferrow.internal.types.TypeDiff;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.SideOutputDataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;

/** A function's results. Flink matches a side output by id alone, so this binds its type. */
final class RustResult<R> extends SingleOutputStreamOperator<R> {
  private final Plan<?> plan;
  private final Runnable check;
  private boolean areFailuresRead;

  /** Takes what checks the plan, which the operator holds, against the function. */
  RustResult(SingleOutputStreamOperator<R> plain, Plan<?> plan, Runnable check) {
    super(plain.getExecutionEnvironment(), plain.getTransformation());
    this.plan = plan;
    this.check = check;
  }

  @Override
  public <X> SideOutputDataStream<X> getSideOutput(OutputTag<X> tag) {
    OutputTag<?> failures = plan.failureTag();
    if (failures != null && failures.getId().equals(tag.getId())) {
      requireSame(failures.getTypeInfo(), tag);
      areFailuresRead = true;
    } else if (plan.keyType != null) {
      bind(find(tag.getId()), tag);
    }
    return super.getSideOutput(tag);
  }

  /** Checks what the job does with the results, once it is complete. */
  void checkReaders() {
    if (plan.failureTag() != null && !areFailuresRead) {
      throw plan.unreadFailures();
    }
    ResultClass.checkReaders(plan, getExecutionEnvironment().getTransformations());
  }

  private void bind(Declaration side, OutputTag<?> tag) {
    if (!side.parts().isEmpty()) {
      requireSame(side.parts().get(0), tag);
      return;
    }
    side.parts().add(tag.getTypeInfo());
    try {
      check.run();
    } catch (RuntimeException e) {
      side.parts().clear();
      throw e;
    }
  }

  private void requireSame(TypeInformation<?> first, OutputTag<?> tag) {
    TypeDiff.requireSame(
        first,
        tag.getTypeInfo(),
        plan.report("has two types for its side output \"" + tag.getId() + "\"; use one tag."));
  }

  private Declaration find(String id) {
    List<Declaration> sides =
        plan.members.stream()
            .filter(member -> member.role == Role.SIDE_OUTPUT)
            .collect(Collectors.toList());
    return sides.stream()
        .filter(side -> side.name.equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new SchemaMismatchException(
                    plan.report(
                        "has no side output \""
                            + id
                            + "\". It has "
                            + sides.stream().map(side -> side.name).collect(Collectors.toList()))));
  }
}
