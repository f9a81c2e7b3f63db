package dev.headroom.estimator;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.binpacking.BinpackingEstimate;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.sets.SetEstimate;
import dev.headroom.estimator.sets.SetEstimator;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.Collection;
import java.util.List;

/**
 * The short way from a cluster to an answer.
 *
 * <pre>{@code
 * Headroom headroom = Headroom.of(cluster);
 * int replicas = headroom.fit(pod).replicas();
 * }</pre>
 *
 * <p>It holds a snapshot, so it serves one thread at a time; {@link #branch} gives another thread
 * its own. Each method costs what the estimator behind it does, and leaves the snapshot as it was.
 * For limits and other settings, use the estimators themselves with {@link #snapshot}.
 */
public final class Headroom {
  private final ClusterSnapshot snapshot;
  private final PredicateChecker checker;
  private final List<Pod> pending;

  private Headroom(ClusterSnapshot snapshot, PredicateChecker checker, List<Pod> pending) {
    this.snapshot = snapshot;
    this.checker = checker;
    this.pending = pending;
  }

  /** Simulates a cluster under kube-scheduler's default profile. O(nodes + pods). */
  public static Headroom of(Cluster cluster) {
    return of(cluster, PredicateChecker.standard());
  }

  /** Simulates a cluster under a checker's plugins. O(nodes + pods). */
  public static Headroom of(Cluster cluster, PredicateChecker checker) {
    return new Headroom(
        DeltaClusterSnapshot.of(Quotas.withUsage(cluster)), checker, cluster.pendingPods());
  }

  /** Returns the snapshot that the questions are about; change it to ask "what if". */
  public ClusterSnapshot snapshot() {
    return snapshot;
  }

  /** Returns an independent copy for another thread. O(nodes). */
  public Headroom branch() {
    return new Headroom(snapshot.branch(), checker, pending);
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
   * Which nodes must be added to these groups for these pods, after the present nodes are used? It
   * reads no clock; see {@link ScaleUpRequest#now}.
   */
  public ScaleUpPlan scaleUp(List<Pod> pods, List<NodeGroup> groups) {
    return ScaleUpPlanner.builder(checker)
        .build()
        .plan(snapshot, ScaleUpRequest.builder().pods(pods).groups(groups).build());
  }

  /**
   * How many new nodes like this one do these pods need, if none goes to a present node? Unlike
   * {@link #scaleUp}, it leaves no room for DaemonSets; a {@link NodeTemplate} can.
   */
  public BinpackingEstimate binpack(Collection<Pod> pods, Node template) {
    return new BinpackingEstimator(checker).estimate(snapshot, pods, NodeTemplate.of(template));
  }

  /** Which nodes can go? The groups, if any, give minimum sizes and prices. */
  public ScaleDownPlan scaleDown(List<NodeGroup> groups) {
    return new ScaleDownPlanner(checker)
        .plan(snapshot, ScaleDownRequest.builder().groups(groups).pendingPods(pending).build());
  }

  /** What is stranded if the nodes with any one value of this label fail? */
  public OutageReport outages(String label) {
    return new OutageSimulator(checker).each(snapshot, label);
  }
}
