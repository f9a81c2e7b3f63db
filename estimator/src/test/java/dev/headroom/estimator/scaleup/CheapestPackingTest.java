package dev.headroom.estimator.scaleup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheapestPackingTest {
  private static NodeGroup.Builder group(String name, String cpu, Double price) {
    return NodeGroup.builder(
            name, Node.builder(name).allocatable("cpu", cpu, "memory", "64Gi").build())
        .pricePerHour(price);
  }

  private static Workload workload(
      String name, String cpu, int replicas, Consumer<PodSpec.Builder> rules) {
    return Workload.of(
        Pod.builder(name).label("app", name).requests("cpu", cpu).editSpec(rules).build(),
        replicas);
  }

  private static PodAffinityTerm onHostOf(String app) {
    return PodAffinityTerm.of(LabelSelector.of("app", app), Labels.HOSTNAME);
  }

  private static ScaleUpPlan plan(List<Node> nodes, List<NodeGroup> groups, Workload... workloads) {
    ScaleUpPlan plan =
        ScaleUpPlanner.builder(PredicateChecker.standard())
            .packing(PackingMode.cheapest())
            .build()
            .plan(
                DeltaClusterSnapshot.of(Cluster.of(nodes, List.of())),
                ScaleUpRequest.builder().workloads(List.of(workloads)).groups(groups).build());
    assertThat(plan.unschedulable()).isEmpty();
    return plan;
  }

  private static List<String> bought(ScaleUpPlan plan) {
    return plan.newNodes().stream().map(node -> node.group().name()).sorted().toList();
  }

  @Test
  void theLastPodsGetASmallNode() {
    ScaleUpPlan plan =
        plan(
            List.of(),
            List.of(group("big", "16", 0.6).build(), group("small", "2", 0.12).build()),
            workload("web", "2", 9, spec -> {}));
    assertThat(bought(plan)).containsExactly("big", "small");
    assertThat(plan.costPerHour()).hasValue(0.72);
  }

  @Test
  void theLastPodsOfEachZoneGetASmallNodeThere() {
    List<NodeGroup> groups = new ArrayList<>();
    for (String zone : List.of("a", "b", "c")) {
      for (int cpus : List.of(2, 16)) {
        Node node =
            Node.builder(zone).allocatable("cpu", "" + cpus).label(Labels.ZONE, zone).build();
        groups.add(
            NodeGroup.builder(zone + cpus, node).pricePerHour(cpus == 2 ? 0.12 : 0.6).build());
      }
    }
    SpreadConstraint evenly =
        SpreadConstraint.of(1, Labels.ZONE, LabelSelector.of("app", "web")).withMinDomains(3);
    ScaleUpPlan plan =
        plan(List.of(), groups, workload("web", "2", 27, spec -> spec.spread(evenly)));
    assertThat(bought(plan)).containsExactly("a16", "a2", "b16", "b2", "c16", "c2");
  }

  @Test
  void podsThatNeedAHostEachGetThePresentOnesFirst() {
    List<Node> nodes =
        IntStream.range(0, 20)
            .mapToObj(i -> Node.builder("n" + i).allocatable("cpu", "4").build())
            .toList();
    ScaleUpPlan plan =
        plan(
            nodes,
            List.of(group("more", "4", null).build()),
            workload("web", "500m", 160, spec -> {}),
            workload("proxy", "100m", 20, spec -> spec.awayFrom(onHostOf("proxy"))));
    assertThat(plan.newNodes()).hasSize(3);
  }

  @Test
  void aGroupOfHigherPriorityIsUsedUpFirstWhateverItCosts() {
    ScaleUpPlan plan =
        plan(
            List.of(),
            List.of(
                group("reserved", "4", 9.0).priority(1).maxSize(2).build(),
                group("cheap", "4", 1.0).build()),
            workload("web", "4", 3, spec -> {}));
    assertThat(bought(plan)).containsExactly("cheap", "reserved", "reserved");
  }

  @Test
  void aMissingPriceIsNotZero() {
    ScaleUpPlan plan =
        plan(
            List.of(),
            List.of(group("unknown", "4", null).build(), group("known", "8", 5.0).build()),
            workload("web", "4", 1, spec -> {}));
    assertThat(bought(plan)).containsExactly("known");
  }

  @Test
  void amongManyGroupsPodsThatShareAHostStayTogetherOnTheSmallestThatHoldsThem() {
    List<NodeGroup> groups =
        IntStream.rangeClosed(1, 200)
            .mapToObj(cpus -> group("size-" + cpus, "" + cpus, 1.0 + cpus).build())
            .toList();
    ScaleUpPlan plan =
        plan(
            List.of(),
            groups,
            workload("db", "4", 1, spec -> {}),
            workload("cache", "1", 3, spec -> spec.near(onHostOf("db"))));
    assertThat(bought(plan)).containsExactly("size-7");
    assertThat(plan.groups()).hasSize(200);
  }

  @Test
  void aLimitIsNotSpentOnLargeNodesThatHoldFewPods() {
    List<NodeGroup> groups =
        IntStream.rangeClosed(1, 40)
            .mapToObj(cpus -> group("size-" + cpus, "" + cpus, 1.0 + cpus).build())
            .toList();
    ScaleUpPlan plan =
        ScaleUpPlanner.builder(PredicateChecker.standard())
            .packing(PackingMode.cheapest())
            .build()
            .plan(
                new DeltaClusterSnapshot(),
                ScaleUpRequest.builder()
                    .workloads(
                        List.of(
                            workload("proxy", "2", 4, spec -> spec.awayFrom(onHostOf("proxy")))))
                    .groups(groups)
                    .clusterLimits(new ClusterLimits(100, Resources.of("cpu", "8")))
                    .build());
    assertThat(bought(plan)).containsExactly("size-2", "size-2", "size-2", "size-2");
  }

  @Test
  void theBoundCountsANodeForEachPodThatKeepsApart() {
    ScaleUpPlan plan =
        plan(
            List.of(),
            List.of(group("big", "16", 8.0).build(), group("small", "2", 1.5).build()),
            workload("proxy", "1", 10, spec -> spec.awayFrom(onHostOf("proxy"))),
            workload("web", "1", 24, spec -> {}));
    // Nine small nodes and a big one. By CPU alone the bound would be 17, and by hosts alone 15.
    assertThat(plan.costPerHour()).hasValue(21.5);
    assertThat(plan.costLowerBound()).hasValue(21.5);
  }
}
