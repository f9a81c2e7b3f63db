package dev.headroom.estimator.scaleup;

import static dev.headroom.estimator.scaleup.Scenarios.EMPTY;
import static dev.headroom.estimator.scaleup.Scenarios.copies;
import static dev.headroom.estimator.scaleup.Scenarios.group;
import static dev.headroom.estimator.scaleup.Scenarios.node;
import static dev.headroom.estimator.scaleup.Scenarios.placedOn;
import static dev.headroom.estimator.scaleup.Scenarios.plan;
import static dev.headroom.estimator.scaleup.Scenarios.planner;
import static dev.headroom.estimator.scaleup.Scenarios.pod;
import static dev.headroom.estimator.scaleup.Scenarios.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.predicates.FilterPlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a plan reads its pods, workloads, daemons and limits. */
class ScaleUpInputsTest {
  private static final Node PRESENT = node("n", "4").label("pool", "g").build();

  @Test
  void aNominatedPodThatOnlyTheRequestBringsHoldsItsRoom() {
    Pod preemptor = pod("preemptor", "3").status(PodStatus.PENDING.nominatedTo("n")).build();

    ScaleUpPlan plan =
        planner()
            .build()
            .plan(
                DeltaClusterSnapshot.of(Cluster.of(List.of(PRESENT), List.of())),
                request(copies(1, pod("web", "2")), group("g", "4"))
                    .pods(List.of(preemptor))
                    .build());

    assertThat(placedOn(plan)).containsExactly("web-0@g-new-1");
  }

  @Test
  void anExpendableWorkloadIsSetAsideAndAnEmptyOneIgnored() {
    Workload filler = copies(2, pod("filler", "1").editSpec(spec -> spec.priority(-11)));

    ScaleUpPlan plan =
        plan(EMPTY, request(List.of(copies(0, pod("off", "1")), filler), group("g", "4")));

    assertThat(plan.setAside())
        .map(each -> each.pod().name())
        .containsExactly("filler-0", "filler-1");
    assertThat(plan.newNodes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "3, 0"})
  void aQuotaThatAdmitsTooFewReplicasIsWarnedOf(String pods, int warnings) {
    ResourceQuota quota =
        new ResourceQuota("default", "q", Resources.of("pods", pods), Resources.NONE, List.of());

    ScaleUpPlan plan =
        plan(
            Cluster.of(List.of(), List.of(), quota),
            request(copies(3, pod("web", "1")), group("g", "4")));

    assertThat(plan.placements()).hasSize(3);
    assertThat(plan.warnings())
        .hasSize(warnings)
        .allMatch(each -> each.contains("only 2 of its 3"));
  }

  @Test
  void newPodsKeepClearOfTheNamesOfPendingOnes() {
    Cluster cluster = Cluster.of(List.of(PRESENT), List.of(pod("web-6", "1").build()));

    assertThat(placedOn(plan(cluster, request(copies(1, pod("web", "1"))))))
        .containsExactlyInAnyOrder("web-6@n", "web-7@n");
  }

  @ParameterizedTest
  @CsvSource({"g, 1", "other, 0"})
  void aLearnedDaemonKeepsTheLabelsOfItsAffinity(String pool, int daemons) {
    NodeSelectorTerm pinned =
        new NodeSelectorTerm(
            List.of(Requirement.in("pool", "g")),
            List.of(Requirement.in(NodeSelectorTerm.NAME_FIELD, "n")));
    Pod agent =
        pod("agent", "1")
            .nodeName("n")
            .controller(new Owner("DaemonSet", "agent"))
            .editSpec(spec -> spec.nodeAffinity(new NodeSelector(List.of(pinned))))
            .build();

    ScaleUpPlan plan =
        plan(
            Cluster.of(List.of(PRESENT), List.of(agent)),
            request(copies(1, pod("web", "5")), group(pool, "8")));

    assertThat(plan.newNodes().get(0).daemons()).hasSize(daemons);
  }

  @ParameterizedTest
  @CsvSource({"example.com/fpga, 0", "example.com/fgpa, 1"})
  void aLimitOnAResourceThatNothingHasIsWarnedOf(String resource, int warnings) {
    Node withFpga = node("n", "4").allocatable("example.com/fpga", "1").build();

    ScaleUpPlan plan =
        plan(
            Cluster.of(List.of(withFpga), List.of()),
            request(copies(1, pod("web", "1")), group("g", "4"))
                .clusterLimits(new ClusterLimits(9, Resources.of(resource, "4"))));

    assertThat(plan.warnings()).hasSize(warnings).allMatch(each -> each.contains(resource));
  }

  @Test
  void eachGroupReportsItsCostAndAPodLeftOutMakesThePlanIncomplete() {
    ScaleUpPlan plan =
        plan(
            EMPTY,
            request(
                copies(4, pod("web", "4")),
                group("priced", "4").pricePerHour(1.5).maxSize(3),
                group("unpriced", "1")));

    assertThat(plan.groups())
        .map(GroupGrowth::costPerHour)
        .containsExactly(OptionalDouble.of(4.5), OptionalDouble.empty());
    assertThat(plan.isComplete()).isFalse();
  }

  @Test
  void trialsReachTheExecutorAndTheirFailureReachesTheCaller() {
    AtomicInteger handedOver = new AtomicInteger();
    FilterPlugin failsInATrial =
        TestCheckers.plugin(
            "Broken",
            (pod, node) -> {
              if (handedOver.get() > 0) {
                throw new IllegalStateException("out of order");
              }
              return Verdict.FITS;
            });
    ScaleUpPlanner.Builder planner =
        ScaleUpPlanner.builder(PredicateChecker.builder().plugin(failsInATrial).build())
            .executor(
                task -> {
                  handedOver.incrementAndGet();
                  task.run();
                });

    assertThatThrownBy(
            () ->
                plan(
                    planner,
                    EMPTY,
                    request(copies(1, pod("web", "1")), group("g", "4"), group("h", "8"))))
        .hasStackTraceContaining("out of order");
  }
}
