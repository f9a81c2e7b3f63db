package dev.headroom.benchmarks;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.binpacking.BinpackingEstimate;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Nodes for the pending pods of a workload, which arrive grouped. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class BinpackingBenchmark {
  /** Cluster Autoscaler's answers, which a plan must not exceed. */
  private static final Map<String, Integer> MOST_NODES =
      Map.of("uniform", 2595, "antiaffinity", 200, "openb", 1046, "dlrm", 9794);

  @Param({"uniform", "antiaffinity", "openb", "dlrm"})
  public String workload = "uniform";

  @Param({"seen", "unseen"})
  public String shape = "seen";

  private final BinpackingEstimator estimator =
      new BinpackingEstimator(PredicateChecker.standard());
  private ClusterSnapshot loaded = new DeltaClusterSnapshot();
  private ClusterSnapshot snapshot = loaded;
  private NodeTemplate template = NodeTemplate.of(Node.builder("").build());
  private List<PodGroup> groups = List.of();

  @Setup
  public void setUp() {
    Workloads.ScaleUp input = Workloads.scaleUp(workload, 1);
    List<Pod> pending = input.cluster().pendingPods();
    loaded = DeltaClusterSnapshot.of(input.cluster());
    snapshot = loaded.branch();
    template = NodeTemplate.of(input.groups().get(0).template());
    groups = estimator.group(snapshot, pending, template);
    BinpackingEstimate estimate = binpack();
    Answers.requireValid(loaded.branch(), pending.size(), estimate.nodes(), estimate.placements());
    Answers.require(
        estimate.nodeCount() <= MOST_NODES.getOrDefault(workload, 0),
        estimate.nodeCount() + " nodes are too many");
    System.out.println(workload + ": " + estimate.nodeCount() + " nodes");
  }

  /** A new branch has built no index for any shape. */
  @Setup(Level.Invocation)
  public void forget() {
    if (shape.equals("unseen")) {
      snapshot = loaded.branch();
    }
  }

  @Benchmark
  public BinpackingEstimate binpack() {
    return estimator.estimateGroups(snapshot, groups, template);
  }
}
