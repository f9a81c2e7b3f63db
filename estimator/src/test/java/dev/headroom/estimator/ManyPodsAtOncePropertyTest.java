package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.GrownReplicas;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Counting many pods in one call, on any threads, against counting each on a new snapshot. */
class ManyPodsAtOncePropertyTest {
  private static final int MOST = 200;
  private static final Limits LIMITS = Limits.DEFAULT.withMaxReplicas(MOST);

  /** The first leaves all the work to the caller, and the second takes it all. */
  private static final List<Executor> EXECUTORS =
      List.of(task -> {}, Runnable::run, ForkJoinPool.commonPool());

  @Property(seed = "1", tries = 150)
  void estimatesEqualTheNaive(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster();
    PredicateChecker checker = PredicateChecker.standard();
    List<Pod> pods = Stream.generate(random::pod).limit(5).toList();

    List<ReplicaEstimate> estimates =
        new ReplicaEstimator(checker, LIMITS)
            .estimateEach(DeltaClusterSnapshot.of(cluster), pods, random.pick(EXECUTORS));

    assertThat(estimates)
        .isEqualTo(
            pods.stream()
                .map(
                    pod -> new Naive(checker).replicas(BasicClusterSnapshot.of(cluster), pod, MOST))
                .toList());
  }

  @Property(seed = "1", tries = 200)
  void aSharedGrowthServesEachPodAsItsOwnWould(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster();
    PredicateChecker checker =
        random.chance(0.3) ? PredicateChecker.standard().preempting() : PredicateChecker.standard();
    List<Pod> pods = Stream.generate(random::pod).limit(8).toList();
    List<NodeGroup> groups =
        IntStream.range(0, random.between(0, 4))
            .mapToObj(
                i ->
                    NodeGroup.builder("g" + i, random.node()).maxSize(random.between(0, 6)).build())
            .toList();
    ScaleUpPlanner.Builder planner =
        ScaleUpPlanner.builder(checker).limits(LIMITS.withMaxNodes(random.between(1, 20)));
    List<GrownReplicas> expected =
        pods.stream()
            .map(
                pod ->
                    planner
                        .build()
                        .replicasWithGrowth(
                            DeltaClusterSnapshot.of(cluster),
                            pod,
                            groups,
                            ClusterLimits.NONE,
                            null))
            .toList();
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    List<Object> before = Questions.stateOf(snapshot, pods.get(0));

    assertThat(
            planner
                .executor(random.pick(EXECUTORS))
                .build()
                .replicasOfEachWithGrowth(snapshot, pods, groups, ClusterLimits.NONE, null))
        .isEqualTo(expected);
    assertThat(Questions.stateOf(snapshot, pods.get(0))).isEqualTo(before);
  }
}
