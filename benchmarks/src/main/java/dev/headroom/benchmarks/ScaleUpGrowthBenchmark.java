package dev.headroom.benchmarks;

import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A whole first-fit scale-up, grouping included, at two scales. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ScaleUpGrowthBenchmark {
  @Param({
    "uniform",
    "antiaffinity",
    "zonal",
    "openb",
    "dlrm",
    "distinct-shapes",
    "own-labels",
    "many-selectors",
    "many-groups"
  })
  public String workload = "uniform";

  @Param({"1", "10"})
  public int scale;

  private final ScaleUpPlanner planner =
      ScaleUpPlanner.builder(PredicateChecker.standard()).build();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private ScaleUpRequest request = ScaleUpRequest.builder().build();

  @Setup
  public void setUp() {
    Workloads.ScaleUp input = HardWorkloads.named(workload, scale);
    snapshot = DeltaClusterSnapshot.of(input.cluster());
    request =
        ScaleUpRequest.builder().pods(input.cluster().pendingPods()).groups(input.groups()).build();
    ScaleUpPlan plan = plan();
    Answers.requireValid(
        snapshot.branch(),
        request.pods().size(),
        plan.newNodes().stream().map(NewNode::node).toList(),
        plan.placements());
  }

  @Benchmark
  public ScaleUpPlan plan() {
    return planner.plan(snapshot, request);
  }
}
