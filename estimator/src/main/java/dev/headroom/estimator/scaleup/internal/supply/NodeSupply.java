package dev.headroom.estimator.scaleup.internal.supply;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.internal.GroupIndex;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.lifecycle.NodeDevices;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Packer;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.snapshot.NodeInfo;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.math.BigDecimal;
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
 * The nodes that a cluster has, is about to have, and may add. Making one removes those that are
 * leaving, and adds the upcoming ones.
 */
public final class NodeSupply {

  private final Simulation simulation;
  private final ScaleUpRequest request;
  private final Daemons daemons;
  private final List<Pod> pendingDaemons;
  private final List<GrowableGroup> pools = new ArrayList<>();
  private final Map<Blueprint, GrowableGroup> byBlueprint = new HashMap<>();
  private final List<UpcomingNode> upcoming = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Departures departures;
  private final List<Pod> displaced;
  private final NextNode.Everywhere everywhere;
  private final int[] slots;
  private final RemainingGrowth remaining;

  /** Every group of the request, of which {@link #pools} may be a few. */
  private final List<GrowableGroup> allGroups;

  private final boolean hasEveryUsefulGroup;

  public NodeSupply(Simulation simulation, ScaleUpRequest request) {
    this.simulation = simulation;
    this.request = request;
    this.allGroups = pools;
    this.hasEveryUsefulGroup = true;
    this.daemons = new Daemons(simulation.snapshot());
    this.pendingDaemons = request.pods().stream().filter(PodLifecycle::isDaemon).toList();
    PodLifecycle.requireUnplaced(request.pods(), simulation.snapshot());
    this.departures = Departures.in(simulation);
    this.displaced = departures.remove(simulation);
    warnings.addAll(departures.warnings());
    List<NodeInfo> unclaimed = simulation.snapshot().nodes();
    this.everywhere =
        NextNode.Everywhere.of(
            request.groups().isEmpty()
                ? List.of()
                : unclaimed.stream()
                    .map(NodeInfo::node)
                    .filter(
                        node ->
                            NodeLifecycle.isSettled(node)
                                && !NodeLifecycle.isControlPlane(node)
                                && !NodeLifecycle.isVirtual(node))
                    .toList());
    GroupIndex index = new GroupIndex(request.groups());
    List<List<NodeInfo>> members = membersByGroup(unclaimed, index);
    for (int i = 0; i < request.groups().size(); i++) {
      addPool(request.groups().get(i), members.get(i), index);
    }
    unclaimed = members.get(request.groups().size());
    for (NodeGroup group : request.groups()) {
      warnIfUncounted(group, unclaimed);
    }
    unclaimed.forEach(node -> startIfStarting(node, null, List.of(), null));
    this.slots = simulation.slots();
    this.remaining = new RemainingGrowth(simulation, pools, request.clusterLimits());
    request.clusterLimits().maxResources().names().forEach(this::warnIfUnknown);
  }

  private NodeSupply(NodeSupply wider, List<GrowableGroup> kept, boolean hasEveryUsefulGroup) {
    this.simulation = wider.simulation;
    this.request = wider.request;
    this.allGroups = wider.allGroups;
    this.hasEveryUsefulGroup = hasEveryUsefulGroup;
    this.daemons = wider.daemons;
    this.pendingDaemons = wider.pendingDaemons;
    this.departures = wider.departures;
    this.displaced = wider.displaced;
    this.everywhere = wider.everywhere;
    this.slots = wider.slots;
    upcoming.addAll(wider.upcoming);
    warnings.addAll(wider.warnings);
    for (GrowableGroup each : kept) {
      pools.add(
          new GrowableGroup(
              pools.size(), each.group(), each.blueprint(), each.present(), each.upcoming()));
    }
    pools.forEach(pool -> byBlueprint.put(pool.blueprint(), pool));
    this.remaining = wider.remaining.amongGroups(pools.size());
  }

  /**
   * Returns the supply in which only some of the groups may grow. Packings pass between the two.
   *
   * @param losesNothing whether the others cannot make any plan cheaper
   */
  public NodeSupply narrowedTo(List<GrowableGroup> kept, boolean losesNothing) {
    return kept.size() == pools.size()
        ? this
        : new NodeSupply(this, kept, hasEveryUsefulGroup && losesNothing);
  }

  /** Returns whether a bound on the cost with these groups holds for all of the request's. */
  public boolean hasEveryUsefulGroup() {
    return hasEveryUsefulGroup;
  }

  /** Returns what some new nodes ask of each of the request's groups. */
  public List<GroupGrowth> growthBy(List<Packed.Opened> opened) {
    Object2IntOpenHashMap<Blueprint> counts = new Object2IntOpenHashMap<>();
    opened.forEach(node -> counts.addTo(node.blueprint(), 1));
    return allGroups.stream().map(pool -> pool.grownBy(counts.getInt(pool.blueprint()))).toList();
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

  /** Returns each group's nodes, and then those of no group. */
  private List<List<NodeInfo>> membersByGroup(List<NodeInfo> nodes, GroupIndex index) {
    List<NodeGroup> groups = request.groups();
    List<List<NodeInfo>> members =
        Stream.<List<NodeInfo>>generate(ArrayList::new).limit(groups.size() + 1L).toList();

    nodes.forEach(node -> members.get(index.positionOf(node.node())).add(node));
    return members;
  }

  private void addPool(NodeGroup group, List<NodeInfo> members, GroupIndex index) {
    List<NodeInfo> settled =
        members.stream().filter(n -> NodeLifecycle.isSettled(n.node())).toList();
    // A node that is leaving may still count towards the target, and nothing replaces it then.
    int leaving =
        (int) departures.nodes().stream().filter(node -> group.contains(node.node())).count();
    int lacking =
        Math.max(0, Math.min(group.targetSize(), group.maxSize()) - members.size() - leaving);
    int most = Math.max(simulation.deadline().limits().maxNodes(), Limits.DEFAULT.maxNodes());
    if (lacking > most - upcoming.size()) {
      throw new IllegalArgumentException(
          "node group %s: a targetSize of %s passes the limit of %s simulated nodes"
              .formatted(group.name(), group.targetSize(), most));
    }
    NextNode next =
        new NextNode(simulation, group, settled.stream().map(NodeInfo::node).toList(), everywhere);
    Blueprint blueprint =
        new Blueprint(
            withPods(asMember(next.template(), group, index), settled), next.perNodeKeys());
    GrowableGroup pool = new GrowableGroup(pools.size(), group, blueprint, members.size(), lacking);
    pools.add(pool);
    byBlueprint.put(blueprint, pool);
    members.forEach(member -> startIfStarting(member, group, settled, next));
    for (int number = 1; number <= lacking; number++) {
      Node node = pool.addNode(simulation, "-upcoming-" + number).node();
      upcoming.add(new UpcomingNode(node, group.name(), false));
    }
  }

  /** A later plan must count a new node against its own group's maximum. */
  private static Node asMember(Node template, NodeGroup group, GroupIndex index) {
    // The offerings of a pool are many, and exclude each other.
    boolean member =
        group.pool() != null ? group.contains(template) : group.equals(index.groupOf(template));
    return member
        ? template
        : template.toBuilder().annotation(NodeGroup.MEMBER_OF, group.name()).build();
  }

  private void warnIfUncounted(NodeGroup group, List<NodeInfo> ungrouped) {
    if (group.maxSize() == Integer.MAX_VALUE || !group.members().equals(LabelSelector.NOTHING)) {
      return;
    }
    Labels labels = group.template().labels().only(key -> !key.equals(Labels.HOSTNAME));
    ungrouped.stream()
        .map(NodeInfo::node)
        .filter(
            node ->
                node.allocatable().equals(group.template().allocatable())
                    && node.labels().containsAll(labels))
        .findFirst()
        .ifPresent(
            node ->
                warnings.add(
                    "node group %s selects no members, so %s, which is like its template, does not count towards its maximum of %s"
                        .formatted(group.name(), node.name(), group.maxSize())));
  }

  private NodeTemplate withPods(Node node, List<NodeInfo> settled) {
    List<Pod> pods = daemons.on(node, settled);
    if (!settled.isEmpty()) {
      settled.get(0).pods().stream().filter(Pod::isMirror).map(Pod::replacement).forEach(pods::add);
    }
    return new NodeTemplate(node, pods);
  }

  private void startIfStarting(
      NodeInfo present, @Nullable NodeGroup group, List<NodeInfo> peers, @Nullable NextNode next) {
    Node node = present.node();
    Resources expected = group == null ? Resources.NONE : group.template().allocatable();
    if (!NodeLifecycle.isStarting(node, expected, request.now())
        && !(next != null && NodeDevices.areAwaited(node, next.template(), request.now()))) {
      if (NodeLifecycle.showsStartup(node, expected)) {
        warnings.add(
            "node %s has not finished starting after %s minutes, so it is taken as it is"
                .formatted(node.name(), NodeLifecycle.STARTUP_TIME.toMinutes()));
      }
      return;
    }
    // With its slices first, or it would be taken to await a device plugin.
    Node started = NodeLifecycle.started(next == null ? node : next.complete(node), expected);
    simulation.snapshot().updateNode(started);
    upcoming.add(new UpcomingNode(started, group == null ? "" : group.name(), true));
    Set<String> there =
        Stream.concat(
                present.pods().stream().filter(PodLifecycle::isDaemon),
                pendingDaemons.stream().filter(pod -> pod.spec().selects(started)))
            .map(Daemons::setOf)
            .collect(Collectors.toSet());
    for (Pod daemon : daemons.on(started, peers)) {
      if (!there.contains(Daemons.setOf(daemon))) {
        simulation.addDaemon(node.name(), daemon);
      }
    }
  }

  public Simulation simulation() {
    return simulation;
  }

  /** Returns the pods of the nodes that are leaving, and then the request's pending ones. */
  public List<Pod> requestedPods() {
    return displaced.isEmpty()
        ? request.pods()
        : Stream.concat(displaced.stream(), request.pods().stream()).toList();
  }

  public List<GrowableGroup> pools() {
    return pools;
  }

  public GrowableGroup poolOf(Packed.Opened node) {
    return requireNonNull(byBlueprint.get(node.blueprint()));
  }

  public Packer packer() {
    return new Packer(simulation, slots);
  }

  /** Returns the slots of the present and upcoming nodes, which must not be changed. */
  public int[] slots() {
    return slots;
  }

  /** Returns what the limits still allow once some new nodes are open, as a new object. */
  public RemainingGrowth remainingAfter(List<Packed.Opened> opened) {
    RemainingGrowth left = new RemainingGrowth(remaining);
    opened.forEach(node -> left.charge(poolOf(node)));
    return left;
  }

  public List<RemainingGrowth.Shared> sharedLimits() {
    return remaining.shared();
  }

  /** Returns the price of some new nodes, if each has one. */
  public OptionalDouble costOf(List<Packed.Opened> opened) {
    RemainingGrowth counts = remainingAfter(opened);
    BigDecimal cost = BigDecimal.ZERO;
    for (GrowableGroup pool : pools) {
      if (counts.opened(pool) > 0) {
        if (!pool.isPriced()) {
          return OptionalDouble.empty();
        }
        cost =
            cost.add(
                BigDecimal.valueOf(pool.price()).multiply(BigDecimal.valueOf(counts.opened(pool))));
      }
    }
    return pools.stream().anyMatch(GrowableGroup::isPriced)
        ? OptionalDouble.of(cost.doubleValue())
        : OptionalDouble.empty();
  }

  /** Returns the pods that new nodes bring with them. */
  public List<Pod> daemonPods() {
    return pools.stream().flatMap(pool -> pool.blueprint().template().daemons().stream()).toList();
  }

  public List<UpcomingNode> upcoming() {
    return upcoming;
  }

  public List<String> warnings() {
    return warnings;
  }
}
