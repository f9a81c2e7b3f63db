package dev.headroom.cli.internal.report;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Preemption;
import java.util.List;
import java.util.function.Function;

/** Words, fields and tables for preemptions. */
public final class Victims {
  private Victims() {}

  public static int count(List<Preemption> preemptions) {
    return preemptions.stream().mapToInt(each -> each.victims().size()).sum();
  }

  /** Returns, say, "3 pods, 1 of them against a disruption budget". */
  public static String describe(List<Preemption> preemptions) {
    int violations = preemptions.stream().mapToInt(Preemption::budgetViolations).sum();
    return Words.count(count(preemptions), "pod")
        + (violations == 0
            ? ""
            : ", " + Words.number(violations) + " of them against a disruption budget");
  }

  public static Fields fields(Preemption preemption) {
    return new Fields()
        .put("node", preemption.node())
        .put("victims", preemption.victims().stream().map(Pod::id).toList())
        .put("budgetViolations", preemption.budgetViolations());
  }

  /** Returns the field {@code preemptions}, unless there are none. */
  public static Fields list(List<Preemption> preemptions) {
    return preemptions.isEmpty()
        ? new Fields()
        : new Fields()
            .list(
                "preemptions",
                preemptions,
                each -> new Fields().put("pod", each.pod().id()).putAll(fields(each)));
  }

  /** Returns a row for each victim, with the pod that it makes way for. */
  public static Table table(String title, List<Preemption> preemptions) {
    return table(title, "For", preemptions, each -> Cell.text(each.pod().id()));
  }

  /** Returns a row for each victim, under a first column that tells whom it makes way for. */
  public static Table table(
      String title,
      String heading,
      List<Preemption> preemptions,
      Function<Preemption, Cell> cause) {
    record Row(Preemption preemption, Pod victim) {}

    return Table.of(
        title,
        List.of(heading, "Node", "Victim", "Priority"),
        preemptions.stream()
            .flatMap(each -> each.victims().stream().map(victim -> new Row(each, victim)))
            .toList(),
        row ->
            List.of(
                cause.apply(row.preemption()),
                Cell.text(row.preemption().node()),
                Cell.text(row.victim().id()),
                Cell.count(row.victim().spec().priority())));
  }
}
