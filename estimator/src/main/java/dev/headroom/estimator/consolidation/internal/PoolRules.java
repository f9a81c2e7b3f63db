package dev.headroom.estimator.consolidation.internal;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a NodePool's disruption settings forbid, as in Karpenter's disruption controller. */
final class PoolRules implements ClusterIndex {
  private final @Nullable Instant now;
  private final Object2IntOpenHashMap<String> sizes = new Object2IntOpenHashMap<>();
  private final Object2IntOpenHashMap<String> unready = new Object2IntOpenHashMap<>();
  private final Map<NodePool.Budget, Boolean> active = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  PoolRules(Simulation simulation, @Nullable Instant now) {
    this.now = now;
    simulation.state().nodes().forEach(node -> nodeChanged(node, 1));
    simulation.state().follow(this);
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    String pool = node.label(NodePool.LABEL);
    if (pool != null) {
      sizes.addTo(pool, sign);
      unready.addTo(pool, node.node().ready() ? 0 : sign);
    }
  }

  @Override
  public boolean followsPods() {
    return false;
  }

  /** Returns why a node may not go yet, or ever, going by {@code consolidateAfter}. */
  Optional<Blocked> byAge(NodeState node, NodePool pool) {
    Duration wait = pool.disruption().consolidateAfter();
    if (wait == null) {
      return blocked(node.name(), pool, "has consolidateAfter: Never", false);
    }
    boolean changedLately =
        Stream.concat(
                Stream.ofNullable(node.node().createdAt()),
                Evictions.movable(node).stream()
                    .flatMap(
                        pod -> Stream.of(pod.status().scheduledAt(), pod.status().startedAt())))
            .filter(Objects::nonNull)
            .anyMatch(time -> now == null || Duration.between(time, now).compareTo(wait) < 0);
    return changedLately && !wait.isZero()
        ? blocked(node.name(), pool, "has a consolidateAfter that has not passed for it", true)
        : Optional.empty();
  }

  /** Returns why a node may not go in one step with some others, going by policy and budgets. */
  Optional<Blocked> byCompany(DrainCandidate node, List<DrainCandidate> others) {
    NodePool pool = poolOf(node);
    if (pool == null) {
      return Optional.empty();
    }
    if (pool.disruption().policy() == NodePool.ConsolidationPolicy.WHEN_EMPTY
        && !node.pods().isEmpty()) {
      return blocked(node.name(), pool, "has consolidationPolicy: WhenEmpty", false);
    }
    List<DrainCandidate> peers = others.stream().filter(each -> pool.equals(poolOf(each))).toList();
    boolean empty = node.pods().isEmpty() && peers.stream().allMatch(each -> each.pods().isEmpty());
    for (NodePool.Budget budget : pool.disruption().budgets()) {
      int allowed = budget.allowed(sizes.getInt(pool.name()));
      if ((budget.reasons().isEmpty()
              || budget.reasons().contains(empty ? "Empty" : "Underutilized"))
          && peers.size() >= allowed - unready.getInt(pool.name())
          && active.computeIfAbsent(budget, unused -> isActive(budget, pool))) {
        boolean spent = allowed > 0 && peers.isEmpty();
        return blocked(
            node.name(),
            pool,
            "has a disruption budget of "
                + (budget.nodes() + (budget.percent() ? "%" : ""))
                + " of its nodes at a time"
                + (budget.schedule().isEmpty() ? "" : ", on the schedule " + budget.schedule())
                + (spent ? ", and those that are not ready use it up" : ""),
            spent || !budget.schedule().isEmpty());
      }
    }
    return Optional.empty();
  }

  private boolean isActive(NodePool.Budget budget, NodePool pool) {
    try {
      return budget.schedule().isEmpty()
          || now == null
          || new CronSchedule(budget.schedule()).firedWithin(budget.duration(), now);
    } catch (IllegalArgumentException e) {
      warnings.add(
          "NodePool %s: the budget's schedule '%s' cannot be read, so it is taken as active: %s"
              .formatted(pool.name(), budget.schedule(), e.getMessage()));
      return true;
    }
  }

  private static @Nullable NodePool poolOf(DrainCandidate node) {
    NodeGroup group = node.group();
    return group == null ? null : group.pool();
  }

  private static Optional<Blocked> blocked(String node, NodePool pool, String rule, boolean waits) {
    return Optional.of(
        new Blocked(node, Cause.NODE_POOL, "NodePool " + pool.name() + " " + rule, waits));
  }

  List<String> warnings() {
    return warnings;
  }
}
