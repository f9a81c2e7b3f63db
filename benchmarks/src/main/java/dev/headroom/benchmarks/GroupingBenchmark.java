package dev.headroom.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.HashMap;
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

  /** The readers give like pods one spec. An embedder may build each pod's {@code own}. */
  @Param({"shared", "own"})
  public String specs = "shared";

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
    if (specs.equals("own")) {
      pods = pods.stream().map(GroupingBenchmark::withOwnSpec).toList();
    }
    Answers.requireEqual(group().size(), 2, "the number of groups");
  }

  /** Returns an equal pod whose spec, requests, labels and owner are new objects. */
  private static Pod withOwnSpec(Pod pod) {
    Resources requests = pod.spec().requests();
    Owner owner = requireNonNull(pod.controller());
    return Pod.builder(pod.name())
        .labels(new HashMap<>(pod.labels()))
        .controller(new Owner(owner.kind(), owner.name()))
        .requests(
            Resources.CPU,
            requests.get(Resources.CPU) + "m",
            Resources.MEMORY,
            Long.toString(requests.get(Resources.MEMORY)))
        .build();
  }

  @Benchmark
  public List<PodGroup> group() {
    return estimator.group(snapshot, pods, template);
  }
}
