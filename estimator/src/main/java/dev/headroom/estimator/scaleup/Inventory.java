package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.internal.Blueprint;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.NodeState;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a cluster has, is about to have, and may add. Making one adds the upcoming nodes.
 */
final class Inventory {
  /** As in Cluster Autoscaler, a node that is still not ready at this age has failed. */
  private static final Duration STARTUP_TIME = Duration.ofMinutes(15);

  private final Simulation simulation;
  private final ScaleUpRequest request;
  private final Daemons daemons;
  private final List<Pod> pendingDaemons;
  private final List<Pool> pools = new ArrayList<>();
  private final Map<Blueprint, Pool> byBlueprint = new HashMap<>();
  private final List<UpcomingNode> upcoming = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final int[] slots;
  private final Allowance allowance;

  Inventory(Simulation simulation, ScaleUpRequest request) {
    this.simulation = simulation;
    this.request = request;
    this.daemons = new Daemons(simulation.snapshot());
    this.pendingDaemons = request.pods().stream().filter(Pod::isDaemon).toList();
    List<NodeInfo> unclaimed = simulation.snapshot().nodes();
    for (NodeGroup group : request.groups()) {
      Map<Boolean, List<NodeInfo>> byMembership =
          unclaimed.stream().collect(Collectors.partitioningBy(n -> group.contains(n.node())));
      addPool(group, requireNonNull(byMembership.get(true)));
      unclaimed = requireNonNull(byMembership.get(false));
    }
    unclaimed.forEach(node -> startIfStarting(node, null, List.of()));
    this.slots = simulation.slots();
    this.allowance = new Allowance(simulation, pools, request.clusterLimits());
    request.clusterLimits().maxResources().names().forEach(this::warnIfUnknown);
  }

  /** A mistyped resource name would otherwise be no limit at all. */
  private void warnIfUnknown(String resource) {
    if (pools.stream().noneMatch(pool -> pool.allocatable().has(resource))
        && simulation
            .state()
            .firstNode(node -> node.node().allocatable().has(resource))
            .isEmpty()) {
      warnings.add("no node or node group has " + resource + ", so the limit on it has no effect");
    }
  }

  private void addPool(NodeGroup group, List<NodeInfo> members) {
    List<NodeInfo> settled =
        members.stream().filter(n -> PassingState.isSettled(n.node())).toList();
    int lacking = Math.max(0, Math.min(group.targetSize(), group.maxSize()) - members.size());
    int most = Math.max(simulation.budget().limits().maxNodes(), Limits.DEFAULT.maxNodes());
    if (lacking > most - upcoming.size()) {
      throw new IllegalArgumentException(
          "node group "
              + group.name()
              + ": a targetSize of "
              + group.targetSize()
              + " passes the limit of "
              + most
              + " simulated nodes");
    }
    Blueprint blueprint = new Blueprint(templateOf(group, settled));
    Pool pool = new Pool(pools.size(), group, blueprint, members.size(), lacking);
    pools.add(pool);
    byBlueprint.put(blueprint, pool);
    members.forEach(member -> startIfStarting(member, group, settled));
    for (int number = 1; number <= lacking; number++) {
      Node node = pool.addNode(simulation, "-upcoming-" + number).node();
      upcoming.add(new UpcomingNode(node, group.name(), false));
    }
  }

  private NodeTemplate templateOf(NodeGroup group, List<NodeInfo> settled) {
    Node node = group.template().named(group.name());
    if (node.volumeLimits().isEmpty()) {
      Map<String, Integer> limits = new HashMap<>();
      settled.forEach(
          n -> n.node().volumeLimits().forEach((k, v) -> limits.merge(k, v, Math::min)));
      node = node.toBuilder().volumeLimits(limits).build();
    }
    List<Pod> pods = daemons.on(node, settled);
    if (!settled.isEmpty()) {
      settled.get(0).pods().stream().filter(Pod::isMirror).map(Pod::replacement).forEach(pods::add);
    }
    return new NodeTemplate(node, pods);
  }

  private void startIfStarting(NodeInfo present, @Nullable NodeGroup group, List<NodeInfo> peers) {
    Node node = present.node();
    Resources expected = group == null ? Resources.NONE : group.template().allocatable();
    boolean showsStartup = PassingState.showsStartup(node, expected);
    if (node.ready() && !showsStartup) {
      return;
    }
    Instant now = request.now();
    Instant created = node.createdAt();
    boolean young =
        (now == null || created == null) ? showsStartup : now.isBefore(created.plus(STARTUP_TIME));
    if (!young) {
      if (showsStartup) {
        warnings.add(
            "node "
                + node.name()
                + " has not finished starting after "
                + STARTUP_TIME.toMinutes()
                + " minutes, so it is taken as it is");
      }
      return;
    }
    Node started = PassingState.started(node, expected);
    simulation.snapshot().updateNode(started);
    upcoming.add(new UpcomingNode(started, group == null ? "" : group.name(), true));
    Set<String> there =
        Stream.concat(
                present.pods().stream().filter(Pod::isDaemon),
                pendingDaemons.stream().filter(pod -> pod.spec().selects(started)))
            .map(Daemons::setOf)
            .collect(Collectors.toSet());
    for (Pod daemon : daemons.on(started, peers)) {
      if (!there.contains(Daemons.setOf(daemon))) {
        NodeState state = requireNonNull(simulation.state().node(node.name()));
        simulation.state().addSimulated(state, daemon, List.of(daemon), 0, 1);
      }
    }
  }

  Simulation simulation() {
    return simulation;
  }

  List<Pod> requestedPods() {
    return request.pods();
  }

  List<Pool> pools() {
    return pools;
  }

  Pool poolOf(Packed.Opened node) {
    return requireNonNull(byBlueprint.get(node.blueprint()));
  }

  /** Returns the slots of the present and upcoming nodes, which must not be changed. */
  int[] slots() {
    return slots;
  }

  /** Returns what the limits still allow once some new nodes are open, as a new object. */
  Allowance allowanceAfter(List<Packed.Opened> opened) {
    Allowance left = new Allowance(allowance);
    opened.forEach(node -> left.charge(poolOf(node)));
    return left;
  }

  /** Returns the price of some new nodes, if each has one. */
  OptionalDouble costOf(List<Packed.Opened> opened) {
    Allowance counts = allowanceAfter(opened);
    BigDecimal cost = BigDecimal.ZERO;
    for (Pool pool : pools) {
      if (counts.opened(pool) > 0) {
        if (!pool.isPriced()) {
          return OptionalDouble.empty();
        }
        cost =
            cost.add(
                BigDecimal.valueOf(pool.price()).multiply(BigDecimal.valueOf(counts.opened(pool))));
      }
    }
    return pools.stream().anyMatch(Pool::isPriced)
        ? OptionalDouble.of(cost.doubleValue())
        : OptionalDouble.empty();
  }

  /** Returns the pods that new nodes bring with them. */
  List<Pod> daemonPods() {
    return pools.stream().flatMap(pool -> pool.blueprint().template().daemons().stream()).toList();
  }

  List<UpcomingNode> upcoming() {
    return upcoming;
  }

  List<String> warnings() {
    return warnings;
  }
}
