package dev.headroom.benchmarks;

import dev.headroom.core.Node;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The whole search for the nodes that a workload needs when the scheduler does the placing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class SchedulerPackingBenchmark {
  @Param({"openb", "antiaffinity"})
  public String workload = "openb";

  @Param({"LEAST_ALLOCATED", "MOST_ALLOCATED"})
  public String strategy = "LEAST_ALLOCATED";

  private ScaleUpPlanner planner = ScaleUpPlanner.builder(PredicateChecker.standard()).build();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private ScaleUpRequest request = ScaleUpRequest.builder().build();

  @Setup
  public void setUp() {
    Workloads.ScaleUp input = Workloads.scaleUp(workload, 1);
    PredicateChecker checker =
        PredicateChecker.builder()
            .scoringStrategy(ScoringStrategy.of(ScoringStrategy.Type.valueOf(strategy)))
            .build();
    planner = ScaleUpPlanner.builder(checker).packing(PackingMode.scheduler()).build();
    snapshot = DeltaClusterSnapshot.of(input.cluster());
    request =
        ScaleUpRequest.builder().pods(input.cluster().pendingPods()).groups(input.groups()).build();
    ScaleUpPlan plan = plan();
    List<Node> nodes = plan.newNodes().stream().map(NewNode::node).toList();
    Answers.requireValid(snapshot.branch(), request.pods().size(), nodes, plan.placements());
    System.out.println(workload + ", " + strategy + ": " + nodes.size() + " nodes");
  }

  @Benchmark
  public ScaleUpPlan plan() {
    return planner.plan(snapshot, request);
  }
}
