package dev.headroom.estimator.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Features;
import dev.headroom.core.Image;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodImages;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Pods that have one spec, but differ in their replica labels or their images. */
class UnlikePodsPropertyTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();
  private static final List<String> IMAGES = List.of("a:1", "b:1", "c:1");

  private static List<Node> nodes(Random random) {
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      nodes.add(
          Node.builder("n" + i)
              .label(Labels.ZONE, "z" + random.nextInt(3))
              .allocatable("cpu", "" + (1 + random.nextInt(6)), "memory", "8Gi")
              .images(
                  IMAGES.stream()
                      .filter(image -> random.nextBoolean())
                      .map(image -> Image.of(image, 900L << 20))
                      .toList())
              .build());
    }
    return nodes;
  }

  private static PodAffinityTerm term(Random random) {
    String index = "" + random.nextInt(5);
    Requirement read =
        List.of(
                Requirement.in(ReplicaLabels.POD_INDEX, index, "7"),
                Requirement.notIn(ReplicaLabels.POD_INDEX, index),
                Requirement.in(ReplicaLabels.POD_NAME, "db-" + index))
            .get(random.nextInt(3));
    return PodAffinityTerm.of(
        LabelSelector.of("app", "db").and(read),
        random.nextBoolean() ? Labels.ZONE : Labels.HOSTNAME);
  }

  private static Pod replica(PodSpec spec, String name, int index) {
    return Pod.builder(name)
        .controller(new Owner("StatefulSet", "db"))
        .labels(
            Labels.of(
                "app",
                "db",
                ReplicaLabels.POD_INDEX,
                "" + index,
                ReplicaLabels.POD_NAME,
                "db-" + index))
        .spec(spec)
        .build();
  }

  private static Pod shunning(String name, Random random) {
    return Pod.builder(name)
        .requests("cpu", "500m")
        .editSpec(spec -> spec.awayFrom(term(random)))
        .build();
  }

  private static boolean placeFirstFit(ClusterSnapshot snapshot, Pod pod) {
    Optional<String> node = CHECKER.findNode(snapshot, pod);
    node.ifPresent(name -> snapshot.forceAddPod(pod, name));
    return node.isPresent();
  }

  @Property(seed = "1", tries = 300)
  void replicasAreCountedAsIfPlacedOneByOne(@ForAll long seed) {
    Random random = new Random(seed);
    List<Pod> residents =
        random.nextBoolean()
            ? List.of()
            : List.of(shunning("old", random).toBuilder().nodeName("n0").build());
    Cluster cluster = Cluster.of(nodes(random), residents);
    PodSpec.Builder builder = PodSpec.builder().requests("cpu", "1");
    int rule = random.nextInt(3);
    if (rule == 0) {
      builder.awayFrom(term(random));
    } else if (rule == 1) {
      builder.spread(
          new SpreadConstraint(
              1, Labels.ZONE, term(random).selector(), true, 1, true, false, List.of()));
    }
    PodSpec spec = builder.build();

    ClusterSnapshot naive = BasicClusterSnapshot.of(cluster);
    int count = 0;
    while (placeFirstFit(naive, replica(spec, "db-" + count, count))) {
      count++;
    }
    assertThat(
            new ReplicaEstimator(CHECKER)
                .estimate(DeltaClusterSnapshot.of(cluster), replica(spec, "db", 0))
                .replicas())
        .isEqualTo(count);
  }

  @Property(seed = "2", tries = 200)
  void aPlanHoldsWhereAnotherWorkloadReadsTheLabels(@ForAll long seed) {
    Random random = new Random(seed);
    Cluster cluster = Cluster.of(nodes(random), List.of());
    Workload db =
        new Workload(
            "StatefulSet", replica(PodSpec.builder().requests("cpu", "1").build(), "db", 0), 8);
    ScaleUpPlan plan =
        Headroom.of(cluster)
            .deploy(
                List.of(db, Workload.of(shunning("web", random), 4)),
                Limits.DEFAULT,
                Instant.EPOCH);

    assertThat(plan.placements()).isNotEmpty();
    PlanReplay.on(cluster, CHECKER).assertReplays(plan);
  }

  @Property(seed = "3", tries = 200)
  void keptScoresFollowImagesAndNewNodes(@ForAll long seed) {
    Random random = new Random(seed);
    List<Node> nodes = nodes(random);
    Cluster cluster = Cluster.of(nodes, List.of(), new Features(34 + random.nextInt(4), Map.of()));
    ClusterSnapshot naive = BasicClusterSnapshot.of(cluster);
    Blueprint blueprint = new Blueprint(new NodeTemplate(nodes.get(0), List.of()));
    try (Simulation simulation =
            new Simulation(
                DeltaClusterSnapshot.of(cluster), CHECKER, new Deadline(Limits.DEFAULT));
        Scheduler scheduler = Scheduler.bestScore(simulation)) {
      for (int i = 0; i < 12; i++) {
        if (random.nextInt(4) == 0) {
          Node added = simulation.snapshot().node(scheduler.open(blueprint)).orElseThrow().node();
          assertThat(added.images()).isEmpty();
          naive.addNode(added);
        }
        Pod pod =
            Pod.builder("p" + i)
                .requests("cpu", "300m", "memory", "1Gi")
                .images(PodImages.of(IMAGES.get(random.nextInt(3))))
                .build();
        String best = CHECKER.score(naive, pod).get(0).node();
        naive.forceAddPod(pod, best);
        scheduler.place(PodQueue.ofEach(List.of(pod)), NodeSource.NONE);
        assertThat(scheduler.placements().slices().get(i).tag()).isEqualTo(best);
      }
    }
  }
}
