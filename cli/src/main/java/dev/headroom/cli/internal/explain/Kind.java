package dev.headroom.cli.internal.explain;

import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.preemption.PreemptionFinder;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Reasons;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Like pods of one workload. It keeps no refusal per node, as there may be many kinds. */
record Kind(
    Asked first,
    List<Pod> pods,
    List<String> feasibleNodes,
    Map<String, Integer> reasons,
    @Nullable String podReason,
    Way way) {

  /**
   * What preemption can do for a pod that no node takes.
   *
   * @param refusals why it can do nothing, which takes long to work out
   */
  record Way(Optional<Preemption> preemption, Supplier<Map<String, Integer>> refusals) {
    static final Way NONE = new Way(Optional.empty(), Map::of);

    static Way of(PreemptionFinder finder, ClusterSnapshot snapshot, Pod pod) {
      Optional<Preemption> found = finder.find(snapshot, pod);
      return new Way(found, found.isPresent() ? Map::of : () -> finder.refusals(snapshot, pod));
    }
  }

  /** Asks the nodes about a pod. */
  static Kind of(Asked asked, PredicateChecker checker) {
    Explanation explanation = checker.explain(asked.snapshot(), asked.pod());
    Optional<String> podReason =
        explanation.podRefusal().map(refusal -> String.join(", ", refusal.reasons()));
    return new Kind(
        asked,
        List.of(),
        explanation.feasibleNodes(),
        podReason.isPresent() ? Map.of() : checker.reasons(asked.snapshot(), asked.pod()),
        podReason.orElse(null),
        explanation.feasibleNodes().isEmpty() && podReason.isEmpty()
            ? Way.of(new PreemptionFinder(checker), asked.snapshot(), asked.pod())
            : Way.NONE);
  }

  /**
   * Returns the same verdicts for some like pods.
   *
   * @param ofGang why their gang has no place, if it has none
   */
  Kind forPods(List<Asked> alike, @Nullable Map<String, Integer> ofGang) {
    List<Pod> all = alike.stream().map(Asked::pod).toList();
    if (ofGang != null && !feasibleNodes.isEmpty()) {
      String reason = String.join(", ", Reasons.of(ofGang).binding());
      return new Kind(alike.get(0), all, List.of(), ofGang, reason, Way.NONE);
    }
    return new Kind(
        alike.get(0), all, feasibleNodes, reasons, podReason, ofGang == null ? way : Way.NONE);
  }

  String name() {
    return first.name()
        + (pods.size() > 1 ? " and " + Words.number(pods.size() - 1L) + " like it" : "");
  }

  String constraint() {
    return podReason != null ? podReason : Refusals.binding(reasons);
  }
}
