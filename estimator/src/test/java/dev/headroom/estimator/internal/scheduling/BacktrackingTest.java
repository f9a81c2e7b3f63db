package dev.headroom.estimator.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BacktrackingTest {
  @Property(seed = "1", tries = 600)
  void placesEveryPodInAnOrderThatReplaysOrLeavesNoTrace(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster(random.between(1, 5));
    PredicateChecker checker = TestCheckers.pick(random);
    List<Pod> pods = new ArrayList<>();
    for (int i = random.between(2, 5); i > 0; i--) {
      pods.add(random.pod().named("new-" + i));
    }

    List<Placement> found = search(cluster, checker, pods);

    PlanReplay.on(cluster, checker).assertReplays(found);
    if (!found.isEmpty()) {
      assertThat(found).map(Placement::pod).containsExactlyInAnyOrderElementsOf(pods);
    }
  }

  /** The nodes are cut to fit the pods exactly, so a way exists and first-fit seldom finds it. */
  @Property(seed = "1", tries = 300)
  void findsTheWayForAFewPodsThatFillTheirNodes(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    int[] cpus = new int[random.between(2, 3)];
    List<Pod> pods = new ArrayList<>();
    for (int i = random.between(3, 5); i > 0; i--) {
      int cpu = random.between(1, 7);
      cpus[random.between(0, cpus.length - 1)] += cpu;
      pods.add(Pod.builder("p" + i).requests("cpu", "" + cpu).build());
    }
    List<Node> nodes =
        IntStream.range(0, cpus.length)
            .mapToObj(
                i -> Node.builder("n" + i).allocatable("cpu", "" + cpus[i], "pods", "9").build())
            .toList();

    assertThat(search(Cluster.of(nodes, List.of()), PredicateChecker.standard(), pods))
        .hasSameSizeAs(pods);
  }

  private static List<Placement> search(Cluster cluster, PredicateChecker checker, List<Pod> pods) {
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(Limits.DEFAULT));
        Scheduler scheduler = Scheduler.firstFit(simulation, simulation.slots())) {
      int before = podsOn(simulation);
      boolean placed =
          new Backtracking(scheduler, NodeSource.NONE).placeAll(PodQueue.eachAlone(pods));

      assertThat(podsOn(simulation) - before).isEqualTo(placed ? pods.size() : 0);
      return List.copyOf(scheduler.placements().expand(Placement::new));
    }
  }

  private static int podsOn(Simulation simulation) {
    return simulation.snapshot().nodes().stream().mapToInt(node -> node.pods().size()).sum();
  }
}
