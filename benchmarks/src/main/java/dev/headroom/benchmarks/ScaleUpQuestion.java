package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;

/**
 * A workload's pending pods before a planner: a whole plan on one thread, from ungrouped pods to
 * the lower bound.
 */
record ScaleUpQuestion(ScaleUpPlanner planner, ClusterSnapshot snapshot, ScaleUpRequest request) {
  static final ScaleUpQuestion NONE =
      of(
          new Workloads.ScaleUp(Cluster.of(List.of(), List.of()), List.of()),
          PredicateChecker.standard(),
          PackingMode.firstFit());

  static ScaleUpQuestion of(
      Workloads.ScaleUp input, PredicateChecker checker, PackingMode packing) {
    return new ScaleUpQuestion(
        ScaleUpPlanner.builder(checker).packing(packing).build(),
        DeltaClusterSnapshot.of(input.cluster()),
        ScaleUpRequest.builder()
            .pods(input.cluster().pendingPods())
            .groups(input.groups())
            .build());
  }

  /** Requires a plan that places every pod, replays, and stays within a number of nodes. */
  ScaleUpQuestion checked(int mostNodes) {
    ScaleUpPlan plan = plan();
    List<Node> nodes = plan.newNodes().stream().map(NewNode::node).toList();
    Answers.requireValid(snapshot.branch(), request.pods().size(), nodes, plan.placements());
    Answers.require(plan.lowerBound() <= nodes.size(), "the bound is above the plan");
    Answers.require(nodes.size() <= mostNodes, nodes.size() + " nodes are too many");
    System.out.println(nodes.size() + " nodes, at least " + plan.lowerBound());
    return this;
  }

  ScaleUpPlan plan() {
    return planner.plan(snapshot, request);
  }
}
