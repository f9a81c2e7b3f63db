package dev.headroom.estimator;

import dev.headroom.core.Cluster;
import dev.headroom.core.Controller;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.binpacking.BinpackingEstimate;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.estimator.internal.apply.PlanApplier;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.sets.SetEstimate;
import dev.headroom.estimator.sets.SetEstimator;
import dev.headroom.estimator.timeline.DrainRequest;
import dev.headroom.estimator.timeline.DrainResult;
import dev.headroom.estimator.timeline.DrainSimulator;
import dev.headroom.estimator.timeline.RolloutRequest;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.estimator.timeline.RolloutSimulator;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The short way from a cluster to an answer.
 *
 * <pre>{@code
 * Headroom headroom = Headroom.of(cluster);
 * int replicas = headroom.fit(pod).replicas();
 * }</pre>
 *
 * <p>It holds a snapshot, so it serves one thread at a time; {@link #branch} gives another thread
 * its own. Each question costs what the estimator behind it does, and leaves the snapshot as it
 * was. For limits and other settings, use the estimators themselves with {@link #snapshot}.
 */
public final class Headroom {
  private final ClusterSnapshot snapshot;
  private final PredicateChecker checker;
  private final List<Pod> pending;
  private final InstantSource clock;

  private Headroom(
      ClusterSnapshot snapshot, PredicateChecker checker, List<Pod> pending, InstantSource clock) {
    this.snapshot = snapshot;
    this.checker = checker;
    this.pending = pending;
    this.clock = clock;
  }

  /** Simulates a cluster under kube-scheduler's default profile. O(nodes + pods). */
  public static Headroom of(Cluster cluster) {
    return of(cluster, PredicateChecker.standard());
  }

  /** Simulates a cluster under a checker's plugins. O(nodes + pods). */
  public static Headroom of(Cluster cluster, PredicateChecker checker) {
    return of(DeltaClusterSnapshot.of(Quotas.withUsage(cluster)), cluster.pendingPods(), checker);
  }

  /** Asks about a snapshot itself, not a copy, and the pods that wait for its nodes. O(pending). */
  public static Headroom of(ClusterSnapshot snapshot, List<Pod> pending, PredicateChecker checker) {
    return new Headroom(snapshot, checker, List.copyOf(pending), InstantSource.system());
  }

  /**
   * Returns one that shares this snapshot, and takes the present from a clock in place of the
   * system's. The present tells a node that is starting from one that has failed to. O(1).
   */
  public Headroom withClock(InstantSource other) {
    return new Headroom(snapshot, checker, pending, other);
  }

  /** Returns the cluster's pending pods that the snapshot has not put on a node. O(pending). */
  public List<Pod> pendingPods() {
    return pending.stream()
        .filter(pod -> snapshot.nodeOf(pod.namespace(), pod.name()).isEmpty())
        .toList();
  }

  /** Returns the snapshot that the questions are about; change it to ask "what if". */
  public ClusterSnapshot snapshot() {
    return snapshot;
  }

  /** Returns an independent copy for another thread. O(nodes). */
  public Headroom branch() {
    return new Headroom(snapshot.branch(), checker, pending, clock);
  }

  /** Which nodes take this pod, and why do the others refuse? */
  public Explanation explain(Pod pod) {
    return checker.explain(snapshot, pod);
  }

  /** How many more copies of this pod fit? */
  public ReplicaEstimate fit(Pod pod) {
    return new ReplicaEstimator(checker).estimate(snapshot, pod);
  }

  /** How many more whole sets of these workloads fit? */
  public SetEstimate fitTogether(List<Workload> components) {
    return new SetEstimator(checker).estimate(snapshot, components);
  }

  /**
   * Which nodes must be added to these groups for these pods, after the present nodes are used?
   * Nodes that are starting count.
   *
   * @throws IllegalArgumentException if a pod is given twice, or is on a node already
   */
  public ScaleUpPlan scaleUp(List<Pod> pods, List<NodeGroup> groups) {
    return ScaleUpPlanner.builder(checker)
        .packing(PackingMode.cheapest())
        .build()
        .plan(
            snapshot,
            ScaleUpRequest.builder().pods(pods).groups(groups).now(clock.instant()).build());
  }

  /**
   * How many new nodes like this one do these pods need, if none goes to a present node? Unlike
   * {@link #scaleUp}, it leaves no room for DaemonSets; a {@link NodeTemplate} can.
   *
   * @throws IllegalArgumentException if a pod is given twice, or is on a node already
   */
  public BinpackingEstimate binpack(Collection<Pod> pods, Node template) {
    PodLifecycle.requireUnplaced(pods, snapshot);
    return new BinpackingEstimator(checker).estimate(snapshot, pods, NodeTemplate.of(template));
  }

  /**
   * Runs workloads on the present nodes, each pod where the scheduler would put it. Unlike the
   * questions, this leaves the pods in the snapshot, with their new volumes in their nodes' zones.
   * O(pods × nodes).
   *
   * @param now see {@link ScaleUpRequest#now}
   * @return a plan with no new nodes
   */
  public ScaleUpPlan deploy(List<Workload> workloads, Limits limits, @Nullable Instant now) {
    return deploy(List.of(), workloads, limits, now);
  }

  /** Likewise, with some pending pods ahead of the workloads' replicas. */
  public ScaleUpPlan deploy(
      List<Pod> pods, List<Workload> workloads, Limits limits, @Nullable Instant now) {
    ScaleUpPlan plan = schedule(pods, workloads, limits, now);
    new PlanApplier(snapshot, checker).apply(plan, now);
    return plan;
  }

  /**
   * Where would the scheduler put these pods, on the present nodes and those that are starting? It
   * takes them by priority, chooses by score, and preempts nothing. O(pods × nodes).
   *
   * @return a plan with no new nodes, which {@link #apply(ScaleUpPlan)} carries out
   * @throws IllegalArgumentException if a pod is given twice, or is on a node already
   */
  public ScaleUpPlan schedule(List<Pod> pods) {
    return schedule(pods, List.of(), Limits.DEFAULT, clock.instant());
  }

  private ScaleUpPlan schedule(
      List<Pod> pods, List<Workload> workloads, Limits limits, @Nullable Instant now) {
    ScaleUpRequest request =
        ScaleUpRequest.builder()
            .pods(pods)
            .workloads(workloads)
            .expendableBelow(Integer.MIN_VALUE)
            .now(now)
            .build();
    return ScaleUpPlanner.builder(checker)
        .packing(PackingMode.scheduler())
        .limits(limits)
        .build()
        .plan(snapshot, request);
  }

  /**
   * Changes the snapshot as a plan says: its new and upcoming nodes join with their DaemonSet pods,
   * and its pods go on their nodes, with their new volumes. Pods below the {@linkplain
   * ScaleUpRequest#DEFAULT_EXPENDABLE_BELOW usual cutoff} give up their room where it is needed. A
   * node that is leaving keeps its pods, for the next question to move again. O(the cluster's pods
   * + the plan).
   *
   * @throws IllegalArgumentException with nothing changed, if the plan has been applied already, or
   *     a placement no longer passes the filters
   */
  public void apply(ScaleUpPlan plan) {
    new PlanApplier(snapshot, checker).apply(plan, clock.instant());
  }

  /**
   * Changes the snapshot as a plan says: its nodes go, and their pods move. O(the plan).
   *
   * @throws IllegalArgumentException with nothing changed, if a node is gone or has other pods now,
   *     or a move no longer passes the filters
   */
  public void apply(ScaleDownPlan plan) {
    new PlanApplier(snapshot, checker).apply(plan);
  }

  /** Which nodes can go? The groups, if any, give minimum sizes and prices. */
  public ScaleDownPlan scaleDown(List<NodeGroup> groups) {
    return new ScaleDownPlanner(checker)
        .plan(
            snapshot,
            ScaleDownRequest.builder()
                .groups(groups)
                .pendingPods(pendingPods())
                .now(clock.instant())
                .build());
  }

  /** If these manifests are applied, does each workload roll out? */
  public RolloutResult rollout(List<Controller> applied) {
    return new RolloutSimulator(checker)
        .simulate(snapshot, RolloutRequest.of(applied).withPendingPods(pendingPods()));
  }

  /** If these nodes are cordoned and drained, do they end empty? */
  public DrainResult drain(LabelSelector nodes) {
    return new DrainSimulator(checker)
        .simulate(snapshot, DrainRequest.of(nodes).withPendingPods(pendingPods()));
  }

  /** What is stranded if the nodes with any one value of this label fail? */
  public OutageReport outages(String label) {
    return new OutageSimulator(checker).each(snapshot, label);
  }
}
