package dev.headroom.benchmarks;

import dev.headroom.core.Node;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.solver.ColumnGeneration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A whole scale-up plan on one thread, from ungrouped pods to the lower bound. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ScaleUpBenchmark {
  /** The most nodes that a plan may have at scale 1. */
  private static final Map<String, Integer> MOST_NODES =
      Map.of("tight openb", 945, "tight dlrm", 8000, "tight zonal", 160, "first-fit zonal", 210);

  @Param({"openb", "dlrm", "zonal", "antiaffinity", "many-groups"})
  public String workload = "zonal";

  @Param({"first-fit", "tight"})
  public String packing = "first-fit";

  @Param("1")
  public int scale = 1;

  private ScaleUpPlanner planner = ScaleUpPlanner.builder(PredicateChecker.standard()).build();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private ScaleUpRequest request = ScaleUpRequest.builder().build();

  @Setup
  public void setUp() {
    Workloads.ScaleUp input = HardWorkloads.named(workload, scale);
    snapshot = DeltaClusterSnapshot.of(input.cluster());
    request =
        ScaleUpRequest.builder().pods(input.cluster().pendingPods()).groups(input.groups()).build();
    PackingMode mode =
        switch (packing) {
          case "first-fit" -> PackingMode.firstFit();
          case "tight" -> PackingMode.tight(new ColumnGeneration());
          default -> throw new IllegalArgumentException("there is no packing named " + packing);
        };
    planner = ScaleUpPlanner.builder(PredicateChecker.standard()).packing(mode).build();
    ScaleUpPlan plan = plan();
    List<Node> nodes = plan.newNodes().stream().map(NewNode::node).toList();
    Answers.requireValid(snapshot.branch(), request.pods().size(), nodes, plan.placements());
    Answers.require(plan.lowerBound() <= nodes.size(), "the bound is above the plan");
    Answers.require(
        scale > 1
            || nodes.size() <= MOST_NODES.getOrDefault(packing + " " + workload, Integer.MAX_VALUE),
        nodes.size() + " nodes are too many");
    System.out.println(workload + ": " + nodes.size() + " nodes, at least " + plan.lowerBound());
  }

  @Benchmark
  public ScaleUpPlan plan() {
    return planner.plan(snapshot, request);
  }
}
