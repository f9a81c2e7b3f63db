package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaiveReference;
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
import org.openjdk.jmh.infra.BenchmarkParams;

/** Questions about the whole of {@code large}, at two scales. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class LargeClusterBenchmark {
  @Param({"1", "10"})
  public int scale;

  private final PredicateChecker checker = PredicateChecker.standard();
  private final Pod probe = Workloads.probe("probe", "spread", 0);
  private final Pod withHostPort = Workloads.probe("probe", "host-port", 0);
  private Cluster cluster = Cluster.of(List.of(), List.of());
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();

  @Setup
  public void setUp(BenchmarkParams running) {
    cluster = Workloads.large(scale);
    snapshot = load();
    switch (running.getBenchmark().substring(running.getBenchmark().lastIndexOf('.') + 1)) {
      case "scaleDown" -> check(scaleDown());
      case "everyHostOutage" -> check(everyHostOutage());
      case "fitWithHostPort" ->
          Answers.requireEqual(
              fitWithHostPort().replicas(),
              ReplicaBenchmark.expected(snapshot, withHostPort, "one-per-host"),
              "the count");
      default ->
          Answers.requireEqual(
              fit().replicas(), ReplicaBenchmark.expected(snapshot, probe, "spread"), "the count");
    }
  }

  private void check(ScaleDownPlan plan) {
    ClusterSnapshot replay = snapshot.branch();
    for (ScaleDownPlan.Removal removal : plan.removable()) {
      List<NaiveReference.Binding> moves =
          removal.moves().stream()
              .map(move -> new NaiveReference.Binding(move.pod().replacement(), move.node()))
              .toList();
      Answers.requireEqual(
          moves.size(),
          replay.removeNode(removal.node()).podCount(),
          "the moves from " + removal.node());
      Answers.require(
          new NaiveReference(checker).bind(replay, moves).isEmpty(),
          "the moves from " + removal.node() + " do not replay");
    }
    Answers.require(
        plan.removable().size() >= 2800 * scale, "only " + plan.removable().size() + " nodes go");
    System.out.println(plan.removable().size() + " nodes go");
  }

  private void check(OutageReport report) {
    Answers.requireEqual(
        report.scenarios().stream().mapToInt(scenario -> scenario.moves().size()).sum(),
        cluster.pods().size(),
        "the number of pods placed");
  }

  @Benchmark
  public ClusterSnapshot load() {
    return DeltaClusterSnapshot.of(cluster);
  }

  @Benchmark
  public ReplicaEstimate fit() {
    return new ReplicaEstimator(checker).estimate(snapshot, probe);
  }

  /** No column holds ports, so this visits every node. */
  @Benchmark
  public ReplicaEstimate fitWithHostPort() {
    return new ReplicaEstimator(checker).estimate(snapshot, withHostPort);
  }

  @Benchmark
  public ScaleDownPlan scaleDown() {
    return new ScaleDownPlanner(checker).plan(snapshot, ScaleDownRequest.builder().build());
  }

  @Benchmark
  public OutageReport everyHostOutage() {
    return new OutageSimulator(checker).each(snapshot, Labels.HOSTNAME);
  }
}
