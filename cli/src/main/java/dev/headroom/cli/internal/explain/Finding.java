package dev.headroom.cli.internal.explain;

import dev.headroom.core.GangMember;
import dev.headroom.estimator.fixes.Advice;
import dev.headroom.estimator.fixes.Fix;
import dev.headroom.estimator.replicas.ReplicaCount;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.PredicateChecker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes' verdicts on one kind of pod, and the advice for its first. */
record Finding(Kind kind, Advice advice, ReplicaEstimator counter) {

  /** Returns how many nodes take it, without those that are being deleted. */
  int places() {
    return kind.feasibleNodes().size() - leavingNodes().size();
  }

  boolean fits() {
    return places() > 0;
  }

  /** A pod whose gang has no place has no node, leaving or not. */
  List<String> leavingNodes() {
    return kind.feasibleNodes().isEmpty() ? List.of() : advice.leavingNodes();
  }

  List<Fix> fixes() {
    return fits() ? List.of() : advice.fixes();
  }

  boolean preempts() {
    return kind.way().preemption().isPresent();
  }

  List<NodeScore> scores(PredicateChecker checker) {
    return kind.feasibleNodes().isEmpty()
        ? List.of()
        : checker.score(kind.first().snapshot(), kind.first().pod());
  }

  /**
   * Returns how many replicas {@code fit} counts after a fix that only edits the pod, or null for
   * another fix. Quotas still count the pending pods then, so a count of none says nothing.
   */
  @Nullable Integer replicasAfter(Fix fix) {
    if (GangMember.of(fix.pod()) != null
        || !fix.preemptions().isEmpty()
        || fix.steps().stream().anyMatch(step -> step.edits().isEmpty())) {
      return null;
    }
    ReplicaCount count = counter.count(kind.first().snapshot(), fix.pod());
    return count.replicas() == 0 || count.stoppedBy().isPresent() ? null : count.replicas();
  }
}
