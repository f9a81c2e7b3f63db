package dev.headroom.estimator.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.Taint;
import dev.headroom.core.VolumeClaim;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The clusters are large enough for node tests and volumes' reach to be read from indexes. */
class IndexedRefusalsPropertyTest {
  private static final ClaimSpec DISK = ClaimSpec.of("disk", "1Gi");

  private final PredicateChecker checker = PredicateChecker.standard();

  @Property(seed = "1", tries = 10)
  void firstFitTakesTheNodeThatTryingEachDoes(@ForAll long seed) {
    Random random = new Random(seed);
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      nodes.add(
          Node.builder("n" + i)
              .label(Labels.ZONE, "z" + (random.nextInt(10) == 0 ? random.nextInt(3) : i / 40))
              .label("pool", "p" + random.nextInt(2))
              .taints(random.nextInt(4) == 0 ? List.of(Taint.noSchedule("t", "")) : List.of())
              .allocatable("cpu", "1")
              .build());
    }
    ClusterObjects.Builder objects = ClusterObjects.NONE.toBuilder();
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      String name = "db-" + i;
      NodeSelector zone =
          new NodeSelector(
              List.of(NodeSelectorTerm.of(Requirement.in(Labels.ZONE, "z" + random.nextInt(4)))));
      objects
          .add(VolumeClaim.pending("default", name, DISK).boundTo(name))
          .add(
              new PersistentVolume(
                  name, Labels.NONE, DISK, zone, "csi", name, false, "default/" + name, false));
      String pool = "p" + random.nextInt(2);
      pods.add(
          Pod.builder(name)
              .requests("cpu", "1")
              .editSpec(spec -> spec.volume(new PodVolume.Claim(name)).onNodesWith("pool", pool))
              .build());
    }
    Cluster cluster = new Cluster(nodes, List.of(), objects.build(), List.of());

    ScaleUpPlan plan =
        ScaleUpPlanner.builder(checker)
            .build()
            .plan(DeltaClusterSnapshot.of(cluster), ScaleUpRequest.builder().pods(pods).build());

    ClusterSnapshot naive = BasicClusterSnapshot.of(cluster);
    assertThat(plan.placements()).isNotEmpty();
    for (Placement each : plan.placements()) {
      assertThat(checker.findNode(naive, each.pod())).contains(each.node());
      naive.forceAddPod(each.pod(), each.node());
    }
    assertThat(plan.unschedulable())
        .isNotEmpty()
        .allSatisfy(
            each -> {
              assertThat(checker.findNode(naive, each.pod())).isEmpty();
              assertThat(each.reasons()).isEqualTo(checker.explain(naive, each.pod()).reasons());
            });
  }
}
