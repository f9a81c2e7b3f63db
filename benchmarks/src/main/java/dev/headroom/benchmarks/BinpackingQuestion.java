package dev.headroom.benchmarks;

import dev.headroom.core.Pod;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.binpacking.BinpackingEstimate;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.infra.Blackhole;

/** A workload's pending pods, already grouped, before the binpacking estimator. */
record BinpackingQuestion(
    String workload,
    BinpackingEstimator estimator,
    ClusterSnapshot loaded,
    List<PodGroup> groups,
    int podCount,
    NodeTemplate template) {
  /** Cluster Autoscaler's answers, which a plan must not exceed. */
  private static final Map<String, Integer> MOST_NODES =
      Map.of("uniform", 2595, "antiaffinity", 200, "openb", 1046, "dlrm", 9700);

  static BinpackingQuestion of(String workload) {
    Workloads.ScaleUp input = Workloads.scaleUp(workload, 1);
    List<Pod> pending = input.cluster().pendingPods();
    BinpackingEstimator estimator = new BinpackingEstimator(PredicateChecker.standard());
    ClusterSnapshot loaded = DeltaClusterSnapshot.of(input.cluster());
    NodeTemplate template = NodeTemplate.of(input.groups().get(0).template());
    return new BinpackingQuestion(
        workload,
        estimator,
        loaded,
        estimator.group(loaded.branch(), pending, template),
        pending.size(),
        template);
  }

  BinpackingEstimate pack(ClusterSnapshot snapshot) {
    return estimator.estimateGroups(snapshot, groups, template);
  }

  /** Placements are made as they are read, so a caller who wants them pays for this too. */
  static void read(BinpackingEstimate estimate, Blackhole sink) {
    for (Placement placement : estimate.placements()) {
      sink.consume(placement.pod());
      sink.consume(placement.node());
    }
  }

  /** Requires a plan that places every pod, replays, and needs no more nodes than the peer's. */
  void check() {
    BinpackingEstimate estimate = pack(loaded.branch());
    Answers.requireValid(loaded.branch(), podCount, estimate.nodes(), estimate.placements());
    Answers.require(
        estimate.nodeCount() <= MOST_NODES.getOrDefault(workload, 0),
        estimate.nodeCount() + " nodes are too many");
    System.out.println(workload + ": " + estimate.nodeCount() + " nodes");
  }
}
