package dev.headroom.cli.internal.explain;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Labels;
import dev.headroom.core.NodePool;
import dev.headroom.core.Pod;
import dev.headroom.estimator.fixes.Advice;
import dev.headroom.estimator.fixes.Fix;
import dev.headroom.estimator.scaleup.NewNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words, fields and tables for the nearest nodes and the fixes. */
final class AdviceView {
  private static final int NAMED_IN_A_LINE = 3;

  private AdviceView() {}

  static Fields fields(Finding finding) {
    Advice advice = finding.advice();
    return new Fields()
        .list(
            "nearest",
            advice.nearest(),
            near ->
                new Fields()
                    .put("node", near.node())
                    .list("lacks", near.lacks(), AdviceView::fields))
        .list(
            "fixes", advice.fixes(), fix -> fields(fix).put("replicas", finding.replicasAfter(fix)))
        .put("dismissed", advice.dismissed())
        .put("stoppedBy", advice.stoppedBy().map(Words::of).orElse(null));
  }

  private static Fields fields(Advice.Lack lack) {
    return new Fields().put("cause", Words.of(lack.cause())).put("description", lack.description());
  }

  private static Fields fields(Fix fix) {
    return new Fields()
        .put("node", fix.node())
        .list("steps", fix.steps(), AdviceView::fields)
        .list(
            "moves",
            fix.moves(),
            move -> new Fields().put("pod", move.pod().id()).put("to", move.node()))
        .list("add", fix.newNodes(), AdviceView::fields)
        .put("costPerHour", fix.costPerHour())
        .putAll(Victims.list(fix.preemptions()));
  }

  private static Fields fields(NewNode added) {
    Labels labels = added.node().labels();
    NodePool pool = added.group().pool();
    return new Fields()
        .put("name", added.node().name())
        .put("group", pool == null ? added.group().name() : pool.name())
        .put("instanceType", labels.get(NodePool.INSTANCE_TYPE))
        .put("zone", labels.get(Labels.ZONE))
        .put("capacityType", labels.get(NodePool.CAPACITY_TYPE));
  }

  private static Fields fields(Fix.Step step) {
    return new Fields()
        .put("kind", Words.of(step.kind()))
        .put("description", step.description())
        .list(
            "edits",
            step.edits(),
            edit -> new Fields().put("field", edit.field()).put("value", edit.value()));
  }

  /** Returns a fix as one clause, with its price and its victims. */
  static String describe(Fix fix, Money money) {
    StringBuilder text =
        new StringBuilder(
            fix.steps().stream().map(Fix.Step::description).collect(Collectors.joining("; ")));
    fix.costPerHour().ifPresent(cost -> text.append(", at ").append(money.rate(cost)));
    if (!fix.preemptions().isEmpty()) {
      List<String> victims =
          fix.preemptions().stream().flatMap(each -> each.victims().stream()).map(Pod::id).toList();
      text.append(", which evicts ").append(Victims.describe(fix.preemptions()));
      text.append(": ").append(Words.some(victims));
    }
    return text.toString();
  }

  static Table fixes(Finding finding, Money money) {
    return Table.of(
        "Fixes for " + finding.kind().first().name() + ", each proved by simulation",
        List.of("Then runs on", "Fix"),
        finding.fixes(),
        fix ->
            List.of(
                Cell.text(fix.node()),
                Cell.text(describe(fix, money) + room(finding.replicasAfter(fix)))));
  }

  private static String room(@Nullable Integer replicas) {
    return replicas == null ? "" : "; " + Words.count(replicas, "replica", "then fits", "then fit");
  }

  /** Returns the moves and victims of the fixes that have too many to name in a line. */
  static Table displaced(Finding finding) {
    List<List<Cell>> rows = new ArrayList<>();
    for (Fix fix : finding.fixes()) {
      List<List<Cell>> own = new ArrayList<>();
      fix.moves().forEach(move -> own.add(row(fix, move.pod(), "moves to " + move.node())));
      fix.preemptions()
          .forEach(each -> each.victims().forEach(pod -> own.add(row(fix, pod, "is preempted"))));
      rows.addAll(own.size() > NAMED_IN_A_LINE ? own : List.of());
    }
    return new Table(
        "Pods that make way for " + finding.kind().first().name(),
        List.of("Room on", "Pod", "What happens"),
        rows);
  }

  private static List<Cell> row(Fix fix, Pod pod, String fate) {
    return List.of(Cell.text(fix.node()), Cell.text(pod.id()), Cell.text(fate));
  }

  /** Returns a row for each thing that a node lacks. */
  static Table nearest(Finding finding) {
    List<List<Cell>> rows = new ArrayList<>();
    for (Advice.NearNode near : finding.advice().nearest()) {
      near.lacks()
          .forEach(
              lack -> rows.add(List.of(Cell.text(near.node()), Cell.text(lack.description()))));
    }
    return new Table(
        "Nearest nodes for " + finding.kind().first().name(), List.of("Node", "Obstacle"), rows);
  }
}
