package dev.headroom.benchmarks;

import dev.headroom.core.Pod;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/**
 * Whole replica estimates a second, from one thread and from two, each on its own branch of {@code
 * large}.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@Fork(3)
public class BranchBenchmark {
  private final ClusterSnapshot shared = DeltaClusterSnapshot.of(Workloads.large(1));
  private final ReplicaEstimator estimator = new ReplicaEstimator(PredicateChecker.standard());
  private final Pod probe = Workloads.probe("probe", "spread", 0);

  @State(Scope.Thread)
  public static class Branch {
    private ClusterSnapshot snapshot = new DeltaClusterSnapshot();

    @Setup
    public void setUp(BranchBenchmark benchmark) {
      snapshot = benchmark.shared.branch();
      Answers.requireEqual(
          benchmark.oneThread(this).replicas(),
          ReplicaBenchmark.expected(snapshot, benchmark.probe, "spread"),
          "the count");
    }
  }

  @Benchmark
  @Threads(1)
  public ReplicaEstimate oneThread(Branch branch) {
    return estimator.estimate(branch.snapshot, probe);
  }

  @Benchmark
  @Threads(2)
  public ReplicaEstimate twoThreads(Branch branch) {
    return oneThread(branch);
  }
}
