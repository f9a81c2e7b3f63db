package dev.headroom.predicates.internal.plugins.resources;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.predicates.internal.contract.Amounts;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.contract.Shape;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.Arrays;
import java.util.List;

/** NodeResourcesFit's score: a weighted mean over the resources, by one of three strategies. */
final class AllocationScore {
  private final ScoringStrategy strategy;

  private final Shape shape;

  AllocationScore(ScoringStrategy strategy) {
    this.strategy = strategy;
    this.shape = new Shape(strategy.shape());
  }

  Scorer of(Pod pod, Indexes cluster) {
    List<Allocation> resources =
        Allocation.of(strategy.weights().keySet(), pod.spec(), true, cluster);
    long[] weights = new long[resources.size()];
    Arrays.setAll(
        weights, i -> requireNonNull(strategy.weights().get(resources.get(i).resource())));
    return Scorer.local(node -> score(node, resources, weights));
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
      case REQUESTED_TO_CAPACITY_RATIO -> shape.at(requested, allocatable);
    };
  }
}
