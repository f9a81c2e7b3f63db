package dev.headroom.estimator.sizing;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.estimator.scaleup.internal.plan.Expendables;
import dev.headroom.estimator.scaleup.internal.plan.PodsToPlan;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.snapshot.NodeInfo;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The nodes that a sizing buys, within the request's limits, in a simulation of the cluster. */
final class PlannedNodes {
  /** A node that is bought. */
  record Purchase(GrowableGroup group, String name, boolean spare) {}

  private final Simulation simulation;
  private final NodeSupply supply;
  private final ScaleUpRequest request;
  private final Map<String, GrowableGroup> groups = new LinkedHashMap<>();
  private final List<Purchase> purchases = new ArrayList<>();
  private RemainingGrowth remaining;

  /** Brings the cluster to the state that a plan for the request starts from. */
  PlannedNodes(Simulation simulation, ScaleUpRequest request) {
    this.simulation = simulation;
    this.request = request;
    this.supply = new NodeSupply(simulation, request);
    new Expendables(simulation, request.expendableBelow(), new PodsToPlan(supply, request).all());
    supply.pools().forEach(pool -> groups.put(pool.group().name(), pool));
    this.remaining = supply.remainingAfter(List.of());
  }

  Simulation simulation() {
    return simulation;
  }

  ScaleUpRequest request() {
    return request;
  }

  List<Purchase> purchases() {
    return purchases;
  }

  Collection<GrowableGroup> groups() {
    return groups.values();
  }

  GrowableGroup groupOf(NewNode planned) {
    return requireNonNull(groups.get(planned.group().name()));
  }

  boolean hasRoom(GrowableGroup group) {
    return remaining.room(group) > 0;
  }

  /** Returns the limits that forbid another node of any group. */
  List<ReachedLimit> reached() {
    return groups().stream()
        .flatMap(group -> remaining.reached(group).stream())
        .distinct()
        .toList();
  }

  /** Buys a node, which is not in the cluster until it is {@linkplain #add added}. */
  Purchase buy(GrowableGroup group, boolean spare) {
    remaining.charge(group);
    String wanted = group.group().name() + (spare ? "-spare-" : "-new-") + remaining.opened(group);
    Purchase purchase =
        new Purchase(group, group.blueprint().node(wanted, simulation.state()).name(), spare);
    purchases.add(purchase);
    return purchase;
  }

  void add(Purchase purchase) {
    Blueprint blueprint = purchase.group().blueprint();
    blueprint.addTo(simulation.state(), blueprint.node(purchase.name(), simulation.state()));
  }

  void cancelAll() {
    purchases.clear();
    remaining = supply.remainingAfter(List.of());
  }

  /** Returns a node that has been added, with what it holds now. */
  NewNode describe(Purchase purchase) {
    NodeInfo info = simulation.snapshot().node(purchase.name()).orElseThrow();
    return new NewNode(
        info.node(),
        purchase.group().group(),
        purchase.group().blueprint().template().daemons(),
        info.requested().with(Resources.PODS, info.podCount()));
  }

  List<GroupGrowth> growth() {
    return groups().stream().map(group -> group.grownBy(remaining.opened(group))).toList();
  }

  List<UpcomingNode> upcoming() {
    return List.copyOf(supply.upcoming());
  }

  /** Returns the price of the purchases, if each has one. */
  OptionalDouble cost() {
    return purchases.stream().allMatch(each -> each.group().isPriced())
            && groups().stream().anyMatch(GrowableGroup::isPriced)
        ? OptionalDouble.of(
            purchases.stream()
                .map(each -> BigDecimal.valueOf(each.group().price()))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue())
        : OptionalDouble.empty();
  }
}
