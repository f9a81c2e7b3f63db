package dev.headroom.predicates.internal.plugins.resources;

import dev.headroom.core.Pod;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.internal.index.Indexes;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Requires a free pod slot, and enough of each resource that the pod asks for. Mirrors
 * kube-scheduler's {@code plugins/noderesources/fit.go}.
 */
public final class NodeResourcesFit extends IncrementalPlugin {
  private final Predicate<String> checked;
  private final AllocationScore score;

  public NodeResourcesFit(
      Set<String> ignored, Set<String> ignoredGroups, ScoringStrategy strategy) {
    super("NodeResourcesFit", true, 1);
    this.score = new AllocationScore(strategy);
    this.checked =
        ignored.isEmpty() && ignoredGroups.isEmpty()
            ? name -> true
            : name ->
                !isExtended(name)
                    || !(ignored.contains(name)
                        || ignoredGroups.contains(name.substring(0, name.indexOf('/'))));
  }

  private static boolean isExtended(String name) {
    return name.contains("/") && !name.contains("kubernetes.io/");
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    decision.require(new ResourceConstraint(pod.spec(), checked, cluster));
  }

  @Override
  public Scorer preScore(Pod pod, Indexes cluster) {
    return score.of(pod, cluster);
  }
}
