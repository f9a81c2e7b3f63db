package dev.headroom.estimator.consolidation.internal;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.GroupIndex;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.estimator.scaledown.internal.DrainRules;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each node's group and price, and what keeps it. The groups' sizes follow the snapshot. */
final class NodeLedger implements ClusterIndex {
  private final Simulation simulation;
  private final DisruptionBudgetIndex budgets;
  private final DrainRules rules;
  private final PoolRules pools;
  private final Map<String, NodeGroup> groups = new HashMap<>();
  private final Object2IntOpenHashMap<String> sizes = new Object2IntOpenHashMap<>();
  private final Set<String> original = new HashSet<>();
  private final Map<String, Pod> pods = new HashMap<>();

  /** What keeps a node whatever the plan does. */
  private final Map<String, Blocked> kept = new HashMap<>();

  NodeLedger(Simulation simulation, ScaleDownRequest request) {
    this.simulation = simulation;
    this.budgets = new DisruptionBudgetIndex(simulation.state().objects());
    this.rules = new DrainRules(request, budgets, simulation.state());
    this.pools = new PoolRules(simulation, request.now());
    GroupIndex index = new GroupIndex(request.groups());
    for (NodeState node : simulation.state().nodes()) {
      NodeGroup group = index.groupOf(node.node());
      original.add(node.name());
      node.pods().forEach(pod -> pods.put(pod.id(), pod));
      if (group != null) {
        groups.put(node.name(), group);
      }
      nodeChanged(node, 1);
      Optional.ofNullable(rules.check(node, group))
          .or(() -> byPrice(node.name(), group))
          .or(
              () ->
                  Optional.ofNullable(group)
                      .map(NodeGroup::pool)
                      .flatMap(pool -> pools.byAge(node, pool)))
          .ifPresent(this::keep);
    }
    simulation.state().follow(this);
  }

  private static Optional<Blocked> byPrice(String node, @Nullable NodeGroup group) {
    Double price = group == null ? null : group.pricePerHour();
    if (price == null) {
      String why =
          group == null ? "it is in no node group, and so" : "its group, " + group.name() + ",";
      return Optional.of(new Blocked(node, Cause.NO_PRICE, why + " has no price"));
    }
    return price == 0
        ? Optional.of(new Blocked(node, Cause.NO_SAVING, "it costs nothing"))
        : Optional.empty();
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    NodeGroup group = groups.get(node.name());
    if (group != null) {
      sizes.addTo(group.name(), sign);
    }
  }

  @Override
  public boolean followsPods() {
    return false;
  }

  /** The first reason found for a node is the one that it keeps. */
  void keep(Blocked blocked) {
    kept.putIfAbsent(blocked.node(), blocked);
  }

  /** Tells of a node that is about to be added, until the latest fork is reverted. */
  void expect(NewNode added) {
    groups.put(added.node().name(), added.group());
    simulation.state().journal().record(() -> groups.remove(added.node().name()));
  }

  PoolRules pools() {
    return pools;
  }

  /** Returns how many nodes there were before the plan. */
  int originalCount() {
    return original.size();
  }

  /** Returns a pod as the cluster had it, given that or any replacement of it. */
  Pod original(Pod pod) {
    return pods.getOrDefault(pod.id(), pod);
  }

  int size(NodeGroup group) {
    return sizes.getInt(group.name());
  }

  OptionalDouble price(String node) {
    NodeGroup group = groups.get(node);
    Double price = group == null ? null : group.pricePerHour();
    return price == null ? OptionalDouble.empty() : OptionalDouble.of(price);
  }

  /** Returns what some nodes cost, without rounding errors. Each must have a price. */
  BigDecimal cost(Stream<String> nodes) {
    return nodes
        .map(node -> BigDecimal.valueOf(price(node).orElseThrow()))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Returns a node as it is now. A pod that it has received may be a new reason to keep it. */
  DrainCandidate candidate(NodeState node) {
    NodeGroup group = groups.get(node.name());
    Blocked blocked =
        original.contains(node.name())
            ? kept.get(node.name())
            : new Blocked(node.name(), Cause.RECEIVES_PODS, "the plan adds it");
    DrainCandidate candidate =
        DrainCandidate.of(
            node, group, budgets, blocked == null ? rules.check(node, group) : blocked);
    return candidate.blocked() != null
        ? candidate
        : pools
            .byCompany(candidate, List.of())
            .map(byPool -> DrainCandidate.of(node, group, budgets, byPool))
            .orElse(candidate);
  }

  List<DrainCandidate> candidates() {
    return simulation.state().nodes().stream().map(this::candidate).toList();
  }
}
