package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Refusal;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The engine beside the naive reference, on a cluster small enough for the latter: 100 nodes and
 * 3,000 pods.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class ReferenceBenchmark {
  private static final String NODE = "node-00050";

  @Param({"fast", "naive"})
  public String engine = "fast";

  private final PredicateChecker checker = PredicateChecker.standard();
  private final NaiveReference reference = new NaiveReference(checker);
  private final Cluster cluster = Workloads.running(100);
  private final Pod probe = Workloads.probe("probe", "one-per-host", 0);
  private final NodeTemplate template =
      NodeTemplate.of(Node.builder("std").allocatable("cpu", "16", "memory", "64Gi").build());
  private final List<PodGroup> groups =
      IntStream.range(0, 10)
          .mapToObj(
              i ->
                  PodGroup.of(
                      Workload.of(
                          Workloads.probe("new-" + i, i % 2 == 0 ? "plain" : "one-per-host", i),
                          20)))
          .toList();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private boolean naive;

  @Setup
  public void setUp() {
    naive = engine.equals("naive");
    snapshot = naive ? BasicClusterSnapshot.of(cluster) : DeltaClusterSnapshot.of(cluster);
    Answers.requireEqual(forkAddRevert(), 31, "the node's pods in the fork");
    Answers.require(check().isEmpty(), "the node refused the pod");
    Answers.requireEqual(
        new BinpackingEstimator(checker).estimateGroups(snapshot, groups, template).nodeCount(),
        naiveBinpack(),
        "the number of nodes");
    Answers.requireEqual(
        replicas(), ReplicaBenchmark.expected(snapshot, probe, "one-per-host"), "the count");
  }

  @Benchmark
  public int forkAddRevert() {
    try (Fork unused = snapshot.openFork()) {
      snapshot.forceAddPod(probe, NODE);
      return snapshot.node(NODE).orElseThrow().podCount();
    }
  }

  @Benchmark
  public Optional<Refusal> check() {
    return checker.check(snapshot, probe, NODE);
  }

  @Benchmark
  public int binpack() {
    return naive
        ? naiveBinpack()
        : new BinpackingEstimator(checker).estimateGroups(snapshot, groups, template).nodeCount();
  }

  private int naiveBinpack() {
    List<Pod> pods = groups.stream().flatMap(group -> group.pods().stream()).toList();
    return reference
        .binpack(snapshot, pods, template.node(), template.daemons(), Integer.MAX_VALUE)
        .nodes()
        .size();
  }

  @Benchmark
  public int replicas() {
    return naive
        ? reference.replicas(snapshot, probe, Integer.MAX_VALUE).count()
        : new ReplicaEstimator(checker).estimate(snapshot, probe).replicas();
  }
}
