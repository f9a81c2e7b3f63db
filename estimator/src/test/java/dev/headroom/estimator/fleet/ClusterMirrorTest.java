package dev.headroom.estimator.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.estimator.internal.reference.NaiveReference;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.testkit.RandomCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ClusterMirrorTest {
  private static final Duration TIME = Duration.ofMinutes(1);
  private static final Pod ONE_CPU = Pod.builder("p").requests("cpu", "1").build();

  private static Node node(String name, int cpus) {
    return Node.builder(name).allocatable("cpu", "" + cpus).build();
  }

  @Test
  void changesShowOnlyOncePublished() {
    ClusterMirror mirror = new ClusterMirror();
    AccurateEstimator estimator = AccurateEstimator.of(mirror);
    ResourceQuota quota =
        new ResourceQuota("default", "q", Resources.of("pods", "1"), Resources.NONE, List.of());
    mirror.put(node("n", 4));
    mirror.setObjects(ClusterObjects.of(quota));
    assertThat(estimator.maxReplicas(ONE_CPU, List.of(), TIME)).isZero();
    mirror.publish();
    mirror.setObjects(ClusterObjects.NONE);
    assertThat(estimator.maxReplicas(ONE_CPU, List.of(), TIME)).isEqualTo(1);
    mirror.publish();
    assertThat(estimator.maxReplicas(ONE_CPU, List.of(), TIME)).isEqualTo(4);
  }

  @Property(seed = "1", tries = 200)
  void changesInAnyOrderEqualARebuild(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    ClusterMirror mirror = new ClusterMirror();
    Map<String, Node> nodes = new HashMap<>();
    Map<String, Pod> pods = new HashMap<>();
    for (int step = 0; step < 60; step++) {
      String nodeName = "n" + random.between(0, 3);
      String podName = "p" + random.between(0, 9);
      switch (random.between(0, 5)) {
        case 0 -> {
          nodes.put(nodeName, node(nodeName, random.between(4, 6)));
          mirror.put(nodes.get(nodeName));
        }
        case 1 -> {
          nodes.remove(nodeName);
          mirror.removeNode(nodeName);
        }
        case 2 -> {
          pods.remove(podName);
          mirror.removePod("default", podName);
        }
        default -> {
          PodStatus status =
              random.pick(
                  List.of(
                      PodStatus.PENDING,
                      PodStatus.PENDING.nominatedTo(nodeName),
                      PodStatus.PENDING.asTerminating(),
                      PodStatus.of(PodStatus.Phase.FAILED)));
          pods.put(
              podName,
              ONE_CPU.toBuilder()
                  .name(podName)
                  .nodeName(random.chance(0.6) ? nodeName : "")
                  .status(status)
                  .build());
          mirror.put(pods.get(podName));
        }
      }
      if (random.chance(0.5)) {
        mirror.publish();
        Cluster whole = Cluster.of(List.copyOf(nodes.values()), List.copyOf(pods.values()));
        ClusterSnapshot rebuilt = BasicClusterSnapshot.of(whole);
        assertThat(mirror.summary()).isEqualTo(ResourceSummary.of(rebuilt, whole.pendingPods()));
        assertThat(AccurateEstimator.of(mirror).maxReplicas(ONE_CPU, List.of(), TIME))
            .isEqualTo(
                new NaiveReference(PredicateChecker.standard())
                    .replicas(rebuilt, ONE_CPU, 99)
                    .replicas());
      }
    }
  }

  /** Each published state has one pod, so a reader that saw half a move would count 6 or 8. */
  @Test
  void readersSeeWholeStatesWhileAWriterMovesPods() throws Exception {
    ClusterMirror mirror =
        ClusterMirror.of(
            Cluster.of(
                List.of(node("n0", 5), node("n1", 5)),
                List.of(ONE_CPU.toBuilder().name("p0").nodeName("n0").build())));
    AccurateEstimator estimator = AccurateEstimator.of(mirror);
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      List<Future<Set<Integer>>> readers = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        readers.add(
            threads.submit(
                () ->
                    IntStream.range(0, 3000)
                        .mapToObj(
                            call ->
                                estimator.maxReplicas(
                                    ONE_CPU, List.of(Workload.of(ONE_CPU, 2)), TIME))
                        .collect(Collectors.toSet())));
      }
      for (int i = 1; !readers.stream().allMatch(Future::isDone); i++) {
        mirror.removePod("default", "p" + (i - 1));
        mirror.put(ONE_CPU.toBuilder().name("p" + i).nodeName("n" + i % 2).build());
        mirror.publish();
      }
      for (Future<Set<Integer>> reader : readers) {
        assertThat(reader.get()).containsExactly(7);
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
