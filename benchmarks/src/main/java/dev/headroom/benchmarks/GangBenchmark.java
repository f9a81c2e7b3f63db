package dev.headroom.benchmarks;

import dev.headroom.core.GangMember;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.gangs.GangEstimate;
import dev.headroom.estimator.gangs.GangEstimator;
import dev.headroom.predicates.PredicateChecker;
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

/** Counting and placing gangs of 24 pods of 4 GPUs, on racks of 20 nodes of 8 GPUs. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class GangBenchmark {
  @Param({"500", "5000"})
  public int nodes = 500;

  /** The label that confines a gang, if any. */
  @Param({"", "rack"})
  public String within = "";

  private final GangEstimator estimator =
      new GangEstimator(PredicateChecker.standard(), Limits.DEFAULT);
  private final ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private List<Workload> gang = List.of();

  @Setup
  public void setUp() {
    for (int i = 0; i < nodes; i++) {
      snapshot.addNode(
          Node.builder("n" + i)
              .label("rack", "r" + i / 20)
              .allocatable("nvidia.com/gpu", "8", "pods", "110")
              .build());
    }
    Pod worker = Pod.builder("worker").requests("nvidia.com/gpu", "4").build();
    gang = List.of(Workload.of(GangMember.of("train", 24).within(within).enrol(worker), 24));
    Answers.requireEqual(
        count().get(0).placed().size(),
        within.isEmpty() ? nodes / 12 : nodes / 20,
        "the number of gangs");
  }

  @Benchmark
  public List<GangEstimate> count() {
    return estimator.count(snapshot, gang);
  }
}
