package dev.headroom.estimator.consolidation.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.consolidation.ConsolidationRequest;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.cheapest.CheapestPacking;
import dev.headroom.estimator.scaleup.internal.cheapest.GroupShortlist;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.snapshot.Fork;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;

/** The groups from which nodes may be bought, as they were before any node went. */
final class Market {
  private final Simulation simulation;
  private final ConsolidationRequest request;
  private final Map<String, GrowableGroup> byName = new LinkedHashMap<>();

  private final List<GrowableGroup> shortlist;
  private final Set<String> taken;

  /**
   * Models each group's new nodes on its present ones.
   *
   * @param taken the names of the nodes that the cluster had, which no new node may reuse
   */
  Market(Simulation simulation, ConsolidationRequest request, Set<String> taken) {
    this.taken = taken;
    this.simulation = simulation;
    this.request = request;
    // With a target size, every node that goes would be expected back.
    List<NodeGroup> groups =
        request.scaleDown().groups().stream()
            .map(group -> group.toBuilder().targetSize(0).build())
            .toList();
    ClusterObjects withExpectedStorage;
    try (Fork unused = simulation.snapshot().openFork()) {
      NodeSupply supply = new NodeSupply(simulation, requestFor(groups).build());
      supply.pools().forEach(each -> byName.put(each.group().name(), each));
      List<Pod> pods =
          simulation.state().nodes().stream()
              .flatMap(node -> Evictions.movable(node).stream())
              .map(Pod::replacement)
              .toList();
      NodeSupply useful =
          CheapestPacking.hasFewGroups(supply)
              ? supply
              : new GroupShortlist(supply, simulation.group(pods, supply.daemonPods()))
                  .undominated();
      this.shortlist = useful.pools().stream().filter(GrowableGroup::isPriced).toList();
      withExpectedStorage = simulation.state().objects();
    }
    simulation.snapshot().setObjects(withExpectedStorage);
  }

  /** Returns the groups that have a price. */
  List<GrowableGroup> offers() {
    return byName.values().stream().filter(GrowableGroup::isPriced).toList();
  }

  /** Returns the offers for which no cheaper one can stand in, with any of the cluster's pods. */
  List<GrowableGroup> shortlist() {
    return shortlist;
  }

  Blueprint blueprintOf(NodeGroup group) {
    return requireNonNull(byName.get(group.name())).blueprint();
  }

  /** Returns a group's next node, as yet with no requests, and counts it under its name. */
  NewNode buy(NodeGroup group, Object2IntOpenHashMap<String> numbers) {
    Blueprint blueprint = blueprintOf(group);
    String name = group.name() + "-new-" + (numbers.addTo(group.name(), 1) + 1);
    return taken.contains(name)
        ? buy(group, numbers)
        : new NewNode(
            blueprint.node(name, simulation.state()),
            group,
            blueprint.template().daemons(),
            Resources.NONE);
  }

  ScaleUpRequest.Builder requestFor(List<NodeGroup> groups) {
    return ScaleUpRequest.builder()
        .groups(groups)
        .clusterLimits(request.clusterLimits())
        .expendableBelow(Integer.MIN_VALUE)
        .now(request.scaleDown().now());
  }

  /** Returns a limit that some new nodes would pass, with the groups at given sizes. */
  Optional<ReachedLimit> limitOn(List<NewNode> nodes, ToIntFunction<NodeGroup> sizes) {
    Map<String, GrowableGroup> now = new LinkedHashMap<>();
    for (NewNode node : nodes) {
      NodeGroup group = node.group();
      now.putIfAbsent(
          group.name(),
          new GrowableGroup(now.size(), group, blueprintOf(group), sizes.applyAsInt(group), 0));
    }
    RemainingGrowth remaining =
        new RemainingGrowth(simulation, List.copyOf(now.values()), request.clusterLimits());
    for (NewNode node : nodes) {
      GrowableGroup group = requireNonNull(now.get(node.group().name()));
      if (remaining.room(group) == 0) {
        return remaining.reached(group).stream().findFirst();
      }
      remaining.charge(group);
    }
    return Optional.empty();
  }
}
