package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Controller;
import dev.headroom.estimator.timeline.RolloutRequest;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.estimator.timeline.RolloutSimulator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.Comparator;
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

/** Restarts one workload of a {@link MessyCluster}: of its kind, the one nearest to a size. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class RolloutBenchmark {
  @Param({"1", "10", "100"})
  public int scale;

  @Param({"Deployment/10", "Deployment/100", "Deployment/1000", "StatefulSet/100", "DaemonSet/0"})
  public String rolled = "";

  private final RolloutSimulator simulator = new RolloutSimulator(PredicateChecker.standard());
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private RolloutRequest request = RolloutRequest.of(List.of());

  @Setup
  public void setUp() {
    Cluster cluster = MessyCluster.of(200 * scale, true);
    snapshot = DeltaClusterSnapshot.of(cluster);
    String kind = rolled.substring(0, rolled.indexOf('/'));
    int size = Integer.parseInt(rolled.substring(kind.length() + 1));
    Controller chosen =
        cluster.objects().list(Controller.class).stream()
            .filter(each -> each.id().kind().equals(kind))
            .min(Comparator.comparingInt(each -> Math.abs(each.replicas() - size)))
            .orElseThrow();
    request = RolloutRequest.of(List.of(chosen)).restarting();
    RolloutResult.Rollout rollout = rollout().workloads().get(0);
    Answers.require(rollout.completes() && rollout.updated() > 0, "the rollout ends as " + rollout);
  }

  @Benchmark
  public RolloutResult rollout() {
    return simulator.simulate(snapshot, request);
  }
}
