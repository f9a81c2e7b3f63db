package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Duration;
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

/**
 * A count of replicas on Karmada's benchmark cluster, through a mirror that changes before every
 * call: a pod goes, or the last to go comes back, and the change is published.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class ChangingCountBenchmark {
  private static final Duration DEADLINE = Duration.ofSeconds(30);

  @Param({"seen", "unseen"})
  public String shape = "seen";

  private final Cluster cluster = Workloads.karmada();
  private final ClusterMirror mirror = ClusterMirror.of(cluster);
  private final AccurateEstimator estimator = AccurateEstimator.of(mirror);
  private Probes probes = new Probes("seen", "plain");
  private long changes;

  @Setup
  public void setUp() {
    probes = new Probes(shape, "plain");
    long expected =
        ReplicaBenchmark.expected(DeltaClusterSnapshot.of(cluster), probes.next(), "plain");
    // A running pod holds the CPUs of two probes.
    Answers.requireEqual(changeAndCount(), expected + 2, "the count without a pod");
    Answers.requireEqual(changeAndCount(), expected, "the count with the pod back");
  }

  @Benchmark
  public int changeAndCount() {
    Pod pod = cluster.pods().get((int) (changes / 2 * 7919 % cluster.pods().size()));
    if (changes++ % 2 == 0) {
      mirror.removePod(pod.namespace(), pod.name());
    } else {
      mirror.put(pod);
    }
    mirror.publish();
    return estimator.maxReplicas(probes.next(), List.of(), DEADLINE);
  }
}
