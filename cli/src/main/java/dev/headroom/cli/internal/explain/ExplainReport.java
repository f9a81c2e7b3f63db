package dev.headroom.cli.internal.explain;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Pod;
import dev.headroom.estimator.StopReason;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.Reasons;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What the nodes say to each pod, and what would give it one.
 *
 * @param findings by pod; those that the time limit left no time for are missing
 * @param scope what narrowed the pending pods, to follow "No pod is pending"
 * @param all whether to give node-by-node detail for every kind of pod
 */
record ExplainReport(
    List<Pod> pods,
    Map<Pod, Finding> findings,
    ClusterQuestion.Subject subject,
    String scope,
    boolean all,
    Money money)
    implements Report {

  /** Returns the finding of each pod that has one, so like pods repeat theirs. */
  List<Finding> byPod() {
    return pods.stream().map(findings::get).filter(Objects::nonNull).toList();
  }

  int unexplained() {
    return pods.size() - byPod().size();
  }

  boolean ranOutOfTime() {
    return unexplained() > 0
        || findings.values().stream()
            .anyMatch(each -> !each.fits() && each.advice().stoppedBy().isPresent());
  }

  @Override
  public boolean passes() {
    return unexplained() == 0 && findings.values().stream().allMatch(Finding::fits);
  }

  @Override
  public Page page() {
    return pods.isEmpty()
        ? new Page(
            "No pod is pending" + scope + ".",
            List.of("Name a pod or workload, or give -f."),
            List.of())
        : new ExplainPage(this).page();
  }

  @Override
  public Fields fields() {
    return new Fields()
        .list("pods", pods.stream().filter(findings::containsKey).toList(), this::fields)
        .put("stoppedBy", ranOutOfTime() ? Words.of(StopReason.TIME_LIMIT) : null)
        .put("unexplained", unexplained() > 0 ? unexplained() : null);
  }

  private Fields fields(Pod pod) {
    Finding finding = requireNonNull(findings.get(pod));
    Kind kind = finding.kind();
    return new Fields()
        .put("name", pod.id())
        .put("runsOn", kind.first().runsOn())
        .put("feasibleNodes", kind.feasibleNodes())
        .put("leavingNodes", finding.leavingNodes().isEmpty() ? null : finding.leavingNodes())
        .put("reasons", kind.reasons())
        .put("binding", Reasons.of(kind.reasons()).binding())
        .put("podReason", kind.podReason())
        .put("quota", finding.advice().quota().map(Refusals::fields).orElse(null))
        .put("preemption", kind.way().preemption().map(Victims::fields).orElse(null))
        .putAll(finding.fits() ? new Fields() : AdviceView.fields(finding))
        .list("scores", finding.scores(subject.checker()), ExplainReport::fields);
  }

  private static Fields fields(NodeScore score) {
    return new Fields()
        .put("node", score.node())
        .put("total", score.total())
        .put("plugins", score.byPlugin());
  }
}
