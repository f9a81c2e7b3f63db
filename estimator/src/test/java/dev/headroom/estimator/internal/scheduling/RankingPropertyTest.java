package dev.headroom.estimator.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Taint;
import dev.headroom.core.Weighted;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.RandomScheduling;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Runs of like pods, placed from a ranking, against scoring every node for every pod. */
class RankingPropertyTest {
  private static final List<String> KEYS = List.of(Labels.HOSTNAME, Labels.ZONE, "rack");

  @Property(seed = "1", tries = 400)
  void eachPodGoesToTheNodeThatScoresHighest(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    RandomScheduling scheduling = new RandomScheduling(random);
    Cluster cluster = varied(random, scheduling.measured(random.cluster(random.between(2, 16))));
    PredicateChecker checker = scheduling.checker(0.2);
    List<Pod> pods = new ArrayList<>();
    for (int workload = 0; workload < 3; workload++) {
      pods.addAll(
          Workload.of(choosy(random, scheduling.varied(random.pod())), random.between(1, 14))
              .pods());
    }

    try (Simulation simulation =
            new Simulation(
                DeltaClusterSnapshot.of(cluster), checker, new Deadline(Limits.DEFAULT));
        Scheduler scheduler = Scheduler.bestScore(simulation)) {
      scheduler.place(new PodQueue(simulation.runs(pods, List.of())), NodeSource.NONE);

      assertThat(scheduler.placements().expand(Placement::new))
          .isEqualTo(
              RandomScheduling.placeByScore(checker, BasicClusterSnapshot.of(cluster), pods));
    }
  }

  /** Now and then, nodes share a host name or are best avoided. */
  private static Cluster varied(RandomCluster random, Cluster cluster) {
    boolean sharesNames = random.chance(0.15);
    boolean repels = random.chance(0.3);
    List<Node> nodes = new ArrayList<>();
    for (Node node : cluster.nodes()) {
      Node.Builder varied = node.toBuilder();
      if (sharesNames && random.chance(0.4)) {
        varied.label(Labels.HOSTNAME, "shared");
      }
      if (repels && random.chance(0.4)) {
        varied.taint(new Taint("old", "", Taint.Effect.PREFER_NO_SCHEDULE));
      }
      nodes.add(varied.build());
    }
    return new Cluster(nodes, cluster.pods(), cluster.objects(), List.of());
  }

  /** Now and then gives a pod preferences about its own copies. */
  private static Pod choosy(RandomCluster random, Pod pod) {
    LabelSelector copies = LabelSelector.of("copy-of", pod.name());
    Pod.Builder choosy = pod.toBuilder().label("copy-of", pod.name());
    if (random.chance(0.4)) {
      PodAffinityTerm term = PodAffinityTerm.of(copies, random.pick(KEYS));
      choosy.editSpec(
          spec -> spec.preferredPods(List.of(new Weighted<>(random.pick(List.of(-50, 20)), term))));
    }
    for (String key : KEYS) {
      if (random.chance(0.25)) {
        choosy.editSpec(
            spec ->
                spec.spread(
                    new SpreadConstraint(
                        random.between(1, 3), key, copies, false, 1, true, false, List.of())));
      }
    }
    return choosy.build();
  }
}
