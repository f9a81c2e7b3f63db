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
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.Naive;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
                new Naive(PredicateChecker.standard()).replicas(rebuilt, ONE_CPU, 99).replicas());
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

  /** The runs between questions are long enough to pass checkpoints, and to cut the log. */
  @Property(seed = "1", tries = 25)
  void replicasThatCatchUpEqualARebuild(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster start = random.cluster(8);
    ClusterMirror mirror = ClusterMirror.of(start);
    Map<String, Pod> pods = new TreeMap<>();
    start.pods().forEach(pod -> pods.put(pod.id(), pod));
    Pod probe = random.pod();
    for (int round = 0; round < 20; round++) {
      boolean burst = random.chance(0.3);
      for (int step = random.pick(List.of(1, 1, 5, 40, 150)); step > 0; step--) {
        Pod pod =
            random.pod().toBuilder()
                .name("p" + random.between(0, 9))
                .nodeName(random.chance(0.2) ? "" : random.pick(start.nodes()).name())
                .build();
        if (random.chance(0.3)) {
          pods.remove(pod.id());
          mirror.removePod(pod.namespace(), pod.name());
        } else {
          pods.put(pod.id(), pod);
          mirror.put(pod);
        }
        if (!burst) {
          mirror.publish();
        }
      }
      mirror.publish();

      Cluster whole =
          new Cluster(start.nodes(), List.copyOf(pods.values()), mirror.objects(), List.of());
      int expected = Headroom.of(whole).fit(probe).replicas();
      Headroom branch = mirror.branch(PredicateChecker.standard());
      assertThat(AccurateEstimator.of(mirror).maxReplicas(probe, List.of(), TIME))
          .isEqualTo(expected);
      assertThat(branch.fit(probe).replicas()).isEqualTo(expected);
      assertThat(branch.pendingPods())
          .isEqualTo(mirror.pendingPods())
          .containsExactlyInAnyOrderElementsOf(whole.pendingPods());
      branch.snapshot().clear();
    }
  }

  @Test
  void aBranchKeepsItsState() {
    ClusterMirror mirror = ClusterMirror.of(Cluster.of(List.of(node("n", 4)), List.of(ONE_CPU)));
    mirror.put(ONE_CPU.toBuilder().nodeName("n").build());
    Headroom before = mirror.branch(PredicateChecker.standard());
    mirror.publish();

    assertThat(before.pendingPods()).containsExactly(ONE_CPU);
    assertThat(before.fit(ONE_CPU).replicas()).isEqualTo(4);
    assertThat(mirror.pendingPods()).isEmpty();
  }

  @Test
  void aListenerHearsOfEachPublicationThatHasChanges() {
    ClusterMirror mirror = new ClusterMirror();
    List<Integer> heard = new ArrayList<>();
    Runnable listener = () -> heard.add(mirror.pendingPods().size());
    mirror.addListener(
        () -> {
          throw new IllegalStateException("must not silence the next listener");
        });
    mirror.addListener(listener);
    for (Pod pod : List.of(ONE_CPU, ONE_CPU, ONE_CPU.named("q"))) {
      mirror.put(pod);
      mirror.publish();
    }
    mirror.removeListener(listener);
    mirror.removePod("default", "q");
    mirror.publish();

    assertThat(heard).containsExactly(1, 2);
  }
}
