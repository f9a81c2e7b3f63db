package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.fixes.AdmissionPolicy;
import dev.headroom.estimator.fixes.Advice;
import dev.headroom.estimator.fixes.FixFinder;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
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
 * Finds the fixes for 200 unlike pods on a {@link MessyCluster}. Each is a running pod's
 * replacement with nearly a whole node's CPU added, so that no node takes it.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class FixBenchmark {
  private static final int PODS = 200;

  @Param({"1", "10", "100"})
  public int scale;

  private final PredicateChecker checker = PredicateChecker.standard();
  private final FixFinder finder = new FixFinder(checker, Limits.DEFAULT, AdmissionPolicy.NONE);
  private final ScaleUpRequest context =
      ScaleUpRequest.builder().groups(MessyCluster.groups()).build();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private List<Pod> pending = List.of();

  @Setup
  public void setUp() {
    Cluster cluster = MessyCluster.of(200 * scale, false);
    snapshot = DeltaClusterSnapshot.of(cluster);
    List<Pod> running =
        new ArrayList<>(cluster.pods().stream().filter(pod -> !pod.isDaemon()).toList());
    Collections.shuffle(running, new Random(1));
    Random random = new Random(2);
    pending =
        running.stream()
            .map(
                pod ->
                    pod.replacement().toBuilder()
                        .name(pod.name() + "-large")
                        .requests("cpu", (12_000 + random.nextInt(4_000)) + "m")
                        .build())
            .filter(pod -> checker.findNode(snapshot, pod).isEmpty())
            .limit(PODS)
            .toList();
    Answers.require(pending.size() == PODS, "too few pods are refused");
    long fixed = advise().stream().filter(advice -> !advice.fixes().isEmpty()).count();
    Answers.require(fixed > PODS / 2, "only " + fixed + " pods have a fix");
  }

  @Benchmark
  public List<Advice> advise() {
    return finder.advise(snapshot, pending, context);
  }
}
