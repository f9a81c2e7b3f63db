package dev.headroom.testkit;

import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.binpacking.BinpackingEstimate;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Refusal;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Asserts that plans can be carried out. It follows each one pod at a time through the filters,
 * with none of the planners' shortcuts, and throws {@link AssertionError} at the first fault.
 *
 * <pre>{@code
 * ClusterSnapshot after = PlanReplay.on(cluster, checker).assertReplays(plan).snapshot();
 * }</pre>
 *
 * <p>Each plan starts where the one before it ended. As in the planners, nodes that are being
 * deleted count as gone. Disruption budgets and quotas are not checked.
 *
 * <p>Not thread-safe. Each placement costs one {@link PredicateChecker#check}.
 */
public final class PlanReplay {
  private static final Taint DRAINING = Taint.noSchedule("ToBeDeletedByClusterAutoscaler", "");
  private static final String UNREACHABLE = "node.kubernetes.io/unreachable";

  private final ClusterSnapshot snapshot;
  private final PredicateChecker checker;

  private PlanReplay(ClusterSnapshot snapshot, PredicateChecker checker) {
    this.snapshot = snapshot;
    this.checker = checker;
  }

  /** Starts from a cluster, in a {@link BasicClusterSnapshot}, which has no index. O(pods²). */
  public static PlanReplay on(Cluster cluster, PredicateChecker checker) {
    return on(BasicClusterSnapshot.of(cluster), checker);
  }

  /** Starts from a snapshot, which the replays change. O(1). */
  public static PlanReplay on(ClusterSnapshot snapshot, PredicateChecker checker) {
    return new PlanReplay(snapshot, checker);
  }

  /** Returns the cluster as the plans so far have left it, for assertions of your own. */
  public ClusterSnapshot snapshot() {
    return snapshot;
  }

  /** Asserts that each pod in turn passes the filters on its node, and puts it there. */
  public PlanReplay assertReplays(List<Placement> placements) {
    placements.forEach(each -> place(each.pod(), each.node()));
    return this;
  }

  /** Replays a scale-up that was planned with the default priority cutoff. */
  public PlanReplay assertReplays(ScaleUpPlan plan) {
    return assertReplays(plan, ScaleUpRequest.DEFAULT_EXPENDABLE_BELOW);
  }

  /**
   * Replays a scale-up, and asserts that no group passes its maximum.
   *
   * @param expendableBelow see {@link ScaleUpRequest#expendableBelow}
   */
  public PlanReplay assertReplays(ScaleUpPlan plan, int expendableBelow) {
    dropLeavingNodes();
    if (!plan.placements().isEmpty()
        && plan.placements().stream().allMatch(each -> each.pod().spec().preempts())) {
      for (NodeInfo node : snapshot.nodes()) {
        node.pods().stream()
            .filter(
                pod ->
                    pod.spec().priority() < expendableBelow
                        && !PodLifecycle.isDaemon(pod)
                        && !pod.isMirror())
            .forEach(this::take);
      }
    }
    List<String> coming =
        plan.upcoming().stream()
            .filter(each -> !each.registered())
            .map(UpcomingNode::group)
            .toList();
    assertWithinMaximums(
        plan.groups().stream().map(GroupGrowth::group).toList(), coming, plan.newNodes());
    plan.upcoming().forEach(each -> start(each, plan.placements()));
    plan.newNodes().forEach(each -> add(each.node(), each.daemons()));
    return assertReplays(plan.placements());
  }

  /** Replays a binpacking, and asserts that it uses no present node. */
  public PlanReplay assertReplays(BinpackingEstimate estimate, NodeTemplate template) {
    for (Placement each : estimate.placements()) {
      require(
          snapshot.node(each.node()).isEmpty(),
          "%s goes to %s, which is not new",
          each.pod(),
          each.node());
    }
    estimate.nodes().forEach(node -> add(node, template.daemons()));
    return assertReplays(estimate.placements());
  }

  /** Replays a scale-down, and asserts that no node goes while a pod needs it. */
  public PlanReplay assertReplays(ScaleDownPlan plan) {
    dropLeavingNodes();
    for (ScaleDownPlan.Removal removal : plan.removable()) {
      snapshot.updateNode(node(removal.node()).node().toBuilder().taint(DRAINING).build());
      assertReplays(
          removal.moves().stream()
              .map(move -> new Placement(take(move.pod()).replacement(), move.node()))
              .toList());
      delete(removal.node());
    }
    return this;
  }

  /** Replays every step of a consolidation. */
  public PlanReplay assertReplays(ConsolidationPlan plan) {
    plan.steps().forEach(this::assertReplays);
    return this;
  }

  /**
   * Replays one step of a consolidation, and asserts that no group passes its maximum and that no
   * node goes while a pod needs it.
   */
  public PlanReplay assertReplays(ConsolidationPlan.Step step) {
    dropLeavingNodes();
    assertWithinMaximums(step.add().stream().map(NewNode::group).toList(), List.of(), step.add());
    step.add().forEach(each -> add(each.node(), each.daemons()));
    // A cordoned node gets its taint a moment later, and the moves must pass in either state.
    try (Fork unused = snapshot.openFork()) {
      drain(step, node -> node.unschedulable(true));
    }
    drain(step, node -> node.unschedulable(true).taint(Taint.UNSCHEDULABLE));
    return this;
  }

  /** Replays each outage of a report alone, and leaves the cluster as it was. */
  public PlanReplay assertReplays(OutageReport report) {
    for (OutageReport.Scenario scenario : report.scenarios()) {
      try (Fork unused = snapshot.openFork()) {
        assertReplays(scenario);
      }
    }
    return this;
  }

  /**
   * Replays one outage with its preemptions and its recovery, and asserts that it accounts for
   * exactly the pods that lose their place.
   */
  public PlanReplay assertReplays(OutageReport.Scenario scenario) {
    Map<String, Pod> displaced = new TreeMap<>();
    Consumer<Pod> displace = pod -> displaced.put(pod.id(), pod);
    scenario.lostNodes().forEach(name -> fail(name).forEach(displace));
    dropLeavingNodes().forEach(displace);
    Deque<Preemption> preemptions = new ArrayDeque<>(scenario.preemptions());
    for (Placement move : scenario.moves()) {
      while (!preemptions.isEmpty() && preemptions.element().pod().id().equals(move.pod().id())) {
        preempt(preemptions.remove(), scenario.lostNodes()).forEach(displace);
      }
      require(
          displaced.remove(move.pod().id()) != null,
          "%s moves, but had not lost its place",
          move.pod());
      place(move.pod(), move.node());
    }
    Set<String> left = new TreeSet<>();
    scenario.stranded().forEach(each -> left.add(each.pod().id()));
    scenario.yielded().forEach(pod -> left.add(pod.id()));
    require(
        left.equals(displaced.keySet()),
        "losing %s leaves %s without a place, but the report says %s",
        scenario.name(),
        displaced.keySet(),
        left);
    scenario.recovery().ifPresent(this::assertReplays);
    return this;
  }

  /** Returns the victims that need a new place. Lower pods lose their nominations to the node. */
  private List<Pod> preempt(Preemption preemption, List<String> lostNodes) {
    Pod pod = preemption.pod();
    int priority = pod.spec().priority();
    List<String> open = checker.explain(snapshot, pod).feasibleNodes();
    require(lostNodes.containsAll(open), "%s preempts, but fits on %s", pod, open);
    for (Pod victim : preemption.victims()) {
      require(
          victim.spec().priority() < priority,
          "%s preempts %s, whose priority is no lower",
          pod,
          victim);
      take(victim);
    }
    snapshot.nominatedPods().stream()
        .filter(
            each ->
                each.status().nominatedNode().equals(preemption.node())
                    && each.spec().priority() < priority)
        .forEach(each -> snapshot.clearNomination(each.namespace(), each.name()));
    return preemption.victims().stream().filter(victim -> !victim.status().terminating()).toList();
  }

  private void place(Pod pod, String node) {
    node(node);
    require(
        snapshot.pod(pod.namespace(), pod.name()).isEmpty(),
        "%s goes to %s, but has a node already",
        pod,
        node);
    Optional<Refusal> refusal = checker.check(snapshot, pod, node);
    require(refusal.isEmpty(), "%s does not fit on %s: %s", pod, node, refusal.orElse(null));
    snapshot.forceAddPod(pod, node);
  }

  private Pod take(Pod pod) {
    require(
        snapshot.pod(pod.namespace(), pod.name()).isPresent(),
        "%s leaves its node, but is on none",
        pod);
    return snapshot.removePod(pod.namespace(), pod.name());
  }

  private NodeInfo node(String name) {
    return snapshot
        .node(name)
        .orElseThrow(
            () -> new AssertionError("the plan uses " + name + ", but there is no such node"));
  }

  /** A present node belongs to the first group that selects it. */
  private void assertWithinMaximums(
      List<NodeGroup> groups, List<String> coming, List<NewNode> added) {
    List<String> members = new ArrayList<>(coming);
    for (NodeInfo node : snapshot.nodes()) {
      groups.stream()
          .filter(group -> group.contains(node.node()))
          .limit(1)
          .forEach(group -> members.add(group.name()));
    }
    for (NewNode each : added) {
      NodeGroup group = each.group();
      members.add(group.name());
      require(
          Collections.frequency(members, group.name()) <= group.maxSize(),
          "%s takes group %s past its maximum of %s",
          each.node(),
          group,
          group.maxSize());
    }
  }

  private void add(Node node, List<Pod> daemons) {
    require(snapshot.node(node.name()).isEmpty(), "%s is added, but is there already", node);
    snapshot.addNode(node);
    daemons.forEach(daemon -> addDaemon(daemon, node));
  }

  private void addDaemon(Pod daemon, Node node) {
    snapshot.forceAddPod(
        daemon.toBuilder().name(daemon.name() + "-" + node.name()).nodeName(node.name()).build(),
        node.name());
  }

  /** A plan does not list an upcoming node's daemons, so they come from the DaemonSets. */
  private void start(UpcomingNode upcoming, List<Placement> placements) {
    Node node = upcoming.node();
    if (upcoming.registered()) {
      node(node.name());
      snapshot.updateNode(node);
    } else {
      add(node, List.of());
    }
    List<Pod> there = new ArrayList<>(node(node.name()).pods());
    placements.stream()
        .filter(each -> each.node().equals(node.name()))
        .forEach(each -> there.add(each.pod()));
    for (DaemonSet set : snapshot.objects().list(DaemonSet.class)) {
      Pod daemon = set.template();
      if (set.runsOn(node)
          && there.stream()
              .noneMatch(
                  pod ->
                      pod.isDaemon()
                          && pod.namespace().equals(daemon.namespace())
                          && Objects.equals(pod.controller(), daemon.controller()))) {
        addDaemon(daemon, node);
      }
    }
  }

  private void drain(ConsolidationPlan.Step step, UnaryOperator<Node.Builder> cordon) {
    step.remove()
        .forEach(name -> snapshot.updateNode(cordon.apply(node(name).node().toBuilder()).build()));
    step.moves().forEach(move -> place(take(move.pod()).replacement(), move.node()));
    step.remove().forEach(this::delete);
  }

  private void delete(String node) {
    List<Pod> left = movable(snapshot.removeNode(node));
    require(left.isEmpty(), "%s is removed while it runs %s", node, left);
  }

  /** A failed node stays a topology domain, with no place for any pod. */
  private List<Pod> fail(String name) {
    NodeInfo node = node(name);
    node.pods().forEach(this::take);
    snapshot.updateNode(
        node.node().toBuilder()
            .allocatable(Resources.PODS, "0")
            .taint(Taint.noSchedule(UNREACHABLE, ""))
            .taint(new Taint(UNREACHABLE, "", Taint.Effect.NO_EXECUTE))
            .build());
    return movable(node);
  }

  private List<Pod> dropLeavingNodes() {
    return snapshot.nodes().stream()
        .filter(node -> NodeLifecycle.isDeparting(node.node()))
        .flatMap(node -> movable(snapshot.removeNode(node.name())).stream())
        .toList();
  }

  private static List<Pod> movable(NodeInfo node) {
    return node.pods().stream().filter(pod -> !PodLifecycle.staysBehind(pod)).toList();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of every user.
  static void require(boolean holds, String fault, @Nullable Object... details) {
    if (!holds) {
      throw new AssertionError(fault.formatted(details));
    }
  }
}
