package dev.headroom.benchmarks;

import dev.headroom.core.Pod;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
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

/** Sorting the 51,000 pods of {@code uniform} into groups. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class GroupingBenchmark {
  /** With {@code own}, each pod has a label of its own, as in a StatefulSet. */
  @Param({"shared", "own"})
  public String labels = "shared";

  private final BinpackingEstimator estimator =
      new BinpackingEstimator(PredicateChecker.standard());
  private final ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private final Workloads.ScaleUp input = Workloads.scaleUp("uniform", 1);
  private final NodeTemplate template = NodeTemplate.of(input.groups().get(0).template());
  private List<Pod> pods = input.cluster().pods();

  @Setup
  public void setUp() {
    if (labels.equals("own")) {
      pods = pods.stream().map(HardWorkloads::withOwnLabel).toList();
    }
    Answers.requireEqual(group().size(), 2, "the number of groups");
  }

  @Benchmark
  public List<PodGroup> group() {
    return estimator.group(snapshot, pods, template);
  }
}
