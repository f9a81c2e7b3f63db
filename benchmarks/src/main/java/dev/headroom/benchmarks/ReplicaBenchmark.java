package dev.headroom.benchmarks;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.estimator.replicas.ReplicaCount;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.Collections;
import java.util.HashMap;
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

/**
 * How many more replicas fit: on Karmada's benchmark cluster, and on {@code large} under each rule.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class ReplicaBenchmark {
  @Param({"karmada", "plain", "one-per-host", "spread"})
  public String question = "plain";

  @Param({"seen", "unseen"})
  public String shape = "seen";

  private final ReplicaEstimator estimator = new ReplicaEstimator(PredicateChecker.standard());
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private Probes probes = new Probes("seen", "plain");

  @Setup
  public void setUp() {
    boolean karmada = question.equals("karmada");
    snapshot = DeltaClusterSnapshot.of(karmada ? Workloads.karmada() : Workloads.large(1));
    probes = new Probes(shape, karmada ? "plain" : question);
    Pod pod = probes.next();
    long expected = expected(snapshot, pod, question);
    Answers.requireEqual(estimator.count(snapshot, pod).replicas(), expected, "the count");
    Answers.requireEqual(
        estimator.estimate(snapshot, pod).nodes().values().stream().mapToInt(each -> each).sum(),
        expected,
        "the sum over nodes");
  }

  static long expected(ClusterSnapshot snapshot, Pod pod, String rule) {
    Map<String, Long> byZone = new HashMap<>();
    Answers.room(snapshot, pod)
        .forEach(
            (node, room) ->
                byZone.merge(
                    snapshot.node(node).orElseThrow().node().labels().getOrDefault(Labels.ZONE, ""),
                    rule.equals("one-per-host") ? Math.min(1, room) : room,
                    Long::sum));
    long most = rule.equals("spread") ? Collections.min(byZone.values()) + 1 : Long.MAX_VALUE;
    return byZone.values().stream().mapToLong(room -> Math.min(room, most)).sum();
  }

  /** The number alone, which is what Karmada's estimator answers. */
  @Benchmark
  public ReplicaCount count() {
    return estimator.count(snapshot, probes.next());
  }

  /** With the replicas placed, their nodes listed, and every node's reason against one more. */
  @Benchmark
  public ReplicaEstimate estimate() {
    return estimator.estimate(snapshot, probes.next());
  }
}
