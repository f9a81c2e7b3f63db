package dev.headroom.predicates.internal.plugins.resources;

import dev.headroom.core.Features;
import dev.headroom.core.Pod;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prefers the nodes whose resources would be requested in the most equal shares; from 1.36, those
 * whose balance the pod improves most. Mirrors kube-scheduler's {@code
 * plugins/noderesources/balanced_allocation.go}.
 */
public final class NodeResourcesBalancedAllocation extends IncrementalPlugin {
  private static final int SCORES_CHANGE_SINCE = 36;
  private static final long HALF = NodeScorer.MAX_SCORE / 2;

  private final List<String> resources;

  public NodeResourcesBalancedAllocation(List<String> resources) {
    super("NodeResourcesBalancedAllocation", false, 1);
    this.resources = resources;
  }

  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    List<Allocation> counted = Allocation.of(resources, pod.spec(), false, cluster);
    if (counted.stream().allMatch(each -> each.asked() == 0)) {
      return null;
    }
    double[] shares = new double[counted.size()];

    if (Features.of(cluster.objects()).minor() < SCORES_CHANGE_SINCE) {
      return Scorer.local(node -> balance(node, counted, shares));
    }
    List<Allocation> present = counted.stream().map(Allocation::withoutPod).toList();
    return Scorer.local(
        node ->
            HALF + (HALF + balance(node, counted, shares) - balance(node, present, shares)) / 2);
  }

  private static long balance(NodeState node, List<Allocation> counted, double[] shares) {
    int count = 0;
    for (int i = 0; i < shares.length; i++) {
      long allocatable = counted.get(i).allocatable(node);
      if (allocatable > 0) {
        shares[count++] = (double) counted.get(i).requested(node, allocatable) / allocatable;
      }
    }
    return (long) ((1 - deviation(shares, count)) * NodeScorer.MAX_SCORE);
  }

  /** Two shares have a formula of their own, as in the scheduler, since rounding shows. */
  private static double deviation(double[] shares, int count) {
    if (count <= 2) {
      return count == 2 ? Math.abs((shares[0] - shares[1]) / 2) : 0;
    }
    double total = 0;
    for (int i = 0; i < count; i++) {
      total += shares[i];
    }
    double mean = total / count;
    double squares = 0;
    for (int i = 0; i < count; i++) {
      squares += (shares[i] - mean) * (shares[i] - mean);
    }
    return Math.sqrt(squares / count);
  }
}
