package dev.headroom.predicates.internal.scores;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.predicates.internal.Amounts;
import dev.headroom.predicates.internal.LocalScorer;
import dev.headroom.predicates.internal.Scoring;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** NodeResourcesFit's score: a weighted mean over the resources, by one of three strategies. */
final class AllocationScore implements Scoring {
  private final ScoringStrategy strategy;

  /** The shape's score at each whole percentage of use. */
  private final long[] shape = new long[101];

  AllocationScore(ScoringStrategy strategy) {
    this.strategy = strategy;
    TreeMap<Integer, Integer> points = new TreeMap<>(strategy.shape());
    for (int use = 0; use < shape.length && !points.isEmpty(); use++) {
      Map.Entry<Integer, Integer> left = points.floorEntry(use);
      Map.Entry<Integer, Integer> right = points.higherEntry(use);
      shape[use] = 10L * requireNonNull(left == null ? right : left).getValue();
      if (left != null && right != null) {
        long rise = 10L * (right.getValue() - left.getValue());
        shape[use] += rise * (use - left.getKey()) / (right.getKey() - left.getKey());
      }
    }
  }

  @Override
  public LocalScorer preScore(Pod pod, ClusterView cluster) {
    List<Allocation> resources =
        Allocation.of(strategy.weights().keySet(), pod.spec(), true, Indexes.of(cluster));
    long[] weights = new long[resources.size()];
    Arrays.setAll(
        weights, i -> requireNonNull(strategy.weights().get(resources.get(i).resource())));
    return node -> score(node, resources, weights);
  }

  private long score(NodeState node, List<Allocation> resources, long[] weights) {
    boolean shaped = strategy.type() == ScoringStrategy.Type.REQUESTED_TO_CAPACITY_RATIO;
    long sum = 0;
    long weightSum = 0;
    for (int i = 0; i < weights.length; i++) {
      long allocatable = resources.get(i).allocatable(node);
      if (allocatable == 0) {
        continue;
      }
      long score = score(resources.get(i).requested(node, allocatable), allocatable);
      if (score > 0 || !shaped) {
        sum += score * weights[i];
        weightSum += weights[i];
      }
    }
    if (weightSum == 0) {
      return 0;
    }
    return shaped ? Math.round((double) sum / weightSum) : sum / weightSum;
  }

  private long score(long requested, long allocatable) {
    return switch (strategy.type()) {
      case LEAST_ALLOCATED -> Amounts.percent(allocatable - requested, allocatable);
      case MOST_ALLOCATED -> Amounts.percent(requested, allocatable);
      case REQUESTED_TO_CAPACITY_RATIO -> shape[(int) Amounts.percent(requested, allocatable)];
    };
  }
}
