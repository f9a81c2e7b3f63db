package dev.headroom.benchmarks;

import dev.headroom.core.Pod;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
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

/** What an embedder's plugin costs the pods that it skips. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class SkippingPluginBenchmark {
  @Param({"none", "skips"})
  public String plugin = "none";

  private final Probes probes = new Probes("seen", "plain");
  private final ClusterSnapshot large = DeltaClusterSnapshot.of(Workloads.large(1));
  private PredicateChecker checker = PredicateChecker.standard();
  private ScaleUpQuestion scaleUp = ScaleUpQuestion.NONE;

  @Setup
  public void setUp() {
    if (plugin.equals("skips")) {
      checker = PredicateChecker.builder().plugin(new Skips()).build();
    }
    Answers.requireEqual(
        estimate().replicas(),
        ReplicaBenchmark.expected(large, probes.next(), "plain"),
        "the count");
    scaleUp =
        ScaleUpQuestion.of(HardWorkloads.named("uniform", 1), checker, PackingMode.firstFit())
            .checked(Integer.MAX_VALUE);
  }

  @Benchmark
  public ReplicaEstimate estimate() {
    return new ReplicaEstimator(checker).estimate(large, probes.next());
  }

  @Benchmark
  public ScaleUpPlan scaleUp() {
    return scaleUp.plan();
  }

  private static final class Skips implements PreFilterPlugin {
    @Override
    public String name() {
      return "Skips";
    }

    @Override
    public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
      return PreFilterResult.skip();
    }
  }
}
