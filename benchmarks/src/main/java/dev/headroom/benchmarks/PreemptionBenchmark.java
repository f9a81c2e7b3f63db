package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.preemption.PreemptionFinder;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaivePreemption;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Chooses the victims on {@code large}, whose services are given one of five priorities and whose
 * pods each have a start time of their own, for a pod that needs most of a node.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class PreemptionBenchmark {
  @Param({"1", "10"})
  public int scale;

  @Param({"plain", "spread", "one-per-host"})
  public String rule = "plain";

  private final PredicateChecker checker = PredicateChecker.standard();
  private final PreemptionFinder finder = new PreemptionFinder(checker);
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private Pod probe = Pod.builder("probe").build();

  @Setup
  public void setUp() {
    Cluster large = Workloads.large(scale);
    SplittableRandom random = new SplittableRandom(1);
    IdentityHashMap<PodSpec, PodSpec> ranked = new IdentityHashMap<>();
    List<Pod> pods = new ArrayList<>();
    for (Pod pod : large.pods()) {
      Instant start = Instant.ofEpochSecond(random.nextInt(10_000_000));
      pods.add(
          pod.toBuilder()
              .spec(
                  ranked.computeIfAbsent(
                      pod.spec(),
                      spec -> spec.toBuilder().priority(100 * random.nextInt(5)).build()))
              .status(
                  new PodStatus(
                      PodStatus.Phase.RUNNING, false, "", null, null, null, null, false, start))
              .build());
    }
    snapshot = DeltaClusterSnapshot.of(Cluster.of(large.nodes(), pods));
    probe =
        Workloads.probe("probe", rule, 0).toBuilder()
            .editSpec(spec -> spec.priority(1000).requests("cpu", "28"))
            .build();
    Answers.require(checker.findNode(snapshot, probe).isEmpty(), "the pod fits without preemption");
    Preemption chosen = chooseVictims();
    NaivePreemption.Choice expected =
        new NaivePreemption(checker).choose(snapshot.branch(), probe, List.of()).orElseThrow();
    Answers.require(
        chosen.node().equals(expected.node()) && chosen.victims().equals(expected.victims()),
        "chose " + chosen + ", not " + expected);
  }

  @Benchmark
  public Preemption chooseVictims() {
    return finder.find(snapshot, probe).orElseThrow();
  }

  /** A new branch has no index, so this also sorts every node's pods. */
  @Benchmark
  public Preemption firstOnASnapshot() {
    return finder.find(snapshot.branch(), probe).orElseThrow();
  }
}
