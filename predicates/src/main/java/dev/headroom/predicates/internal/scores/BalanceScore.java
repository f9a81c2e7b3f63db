package dev.headroom.predicates.internal.scores;

import dev.headroom.core.Pod;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.LocalScorer;
import dev.headroom.predicates.internal.Scoring;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.Indexes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prefers the nodes whose resources would be requested in the most equal shares. */
record BalanceScore(List<String> resources) implements Scoring {
  @Override
  public @Nullable LocalScorer preScore(Pod pod, ClusterView cluster) {
    List<Allocation> counted = Allocation.of(resources, pod.spec(), false, Indexes.of(cluster));
    if (counted.stream().allMatch(each -> each.asked() == 0)) {
      return null;
    }
    double[] shares = new double[counted.size()];
    return node -> {
      int count = 0;
      for (int i = 0; i < shares.length; i++) {
        long allocatable = counted.get(i).allocatable(node);
        if (allocatable > 0) {
          shares[count++] = (double) counted.get(i).requested(node, allocatable) / allocatable;
        }
      }
      return (long) ((1 - deviation(shares, count)) * NodeScorer.MAX_SCORE);
    };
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
