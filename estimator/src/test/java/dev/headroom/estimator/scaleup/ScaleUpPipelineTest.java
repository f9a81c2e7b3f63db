package dev.headroom.estimator.scaleup;

import static dev.headroom.estimator.scaleup.Scenarios.EMPTY;
import static dev.headroom.estimator.scaleup.Scenarios.GPU;
import static dev.headroom.estimator.scaleup.Scenarios.copies;
import static dev.headroom.estimator.scaleup.Scenarios.group;
import static dev.headroom.estimator.scaleup.Scenarios.node;
import static dev.headroom.estimator.scaleup.Scenarios.placedOn;
import static dev.headroom.estimator.scaleup.Scenarios.plan;
import static dev.headroom.estimator.scaleup.Scenarios.planner;
import static dev.headroom.estimator.scaleup.Scenarios.pod;
import static dev.headroom.estimator.scaleup.Scenarios.request;
import static dev.headroom.estimator.scaleup.Scenarios.spread;
import static dev.headroom.estimator.scaleup.Scenarios.zone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleUpPipelineTest {
  private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

  private static Pod.Builder withPriority(Pod.Builder pod, int priority) {
    return pod.editSpec(spec -> spec.priority(priority));
  }

  private static Cluster with(Node.Builder node, Pod.Builder... pods) {
    return Cluster.of(List.of(node.build()), Stream.of(pods).map(Pod.Builder::build).toList());
  }

  @Test
  void setsAsideExpendablePodsAndHoldsTheRoomOfNominatedOnes() {
    Cluster cluster =
        with(
            node("n", "4"),
            withPriority(pod("filler", "4"), -11),
            pod("preemptor", "3").status(PodStatus.PENDING.nominatedTo("n")),
            pod("orphan", "1").status(PodStatus.PENDING.nominatedTo("gone")),
            withPriority(pod("web", "2"), -10));
    ScaleUpPlan plan = plan(cluster, request(List.of(), group("g", "4")));

    assertThat(plan.setAside())
        .map(each -> each.pod().name() + " " + each.reason())
        .containsExactly("filler EXPENDABLE", "preemptor AWAITING_PREEMPTION");
    assertThat(placedOn(plan)).containsExactly("orphan@n", "web@g-new-1");
  }

  @Test
  void scarceRoomGoesToHigherPriorityFirst() {
    Cluster cluster =
        with(
            node("n", "4"),
            pod("low", "4"),
            withPriority(pod("mid", "3"), 1),
            withPriority(pod("top", "2"), 2));
    ScaleUpPlan plan = plan(cluster, request(List.of(), group("g", "4").maxSize(1)));

    assertThat(placedOn(plan)).containsExactly("top@n", "mid@g-new-1");
  }

  @Test
  void scarceRoomGoesToPodsThatHaveNowhereElseToGo() {
    Workload picky =
        copies(1, pod("picky", "1").editSpec(spec -> spec.onNodesWith("pool", "rare")));
    Workload small =
        copies(1, pod("local", "1").editSpec(spec -> spec.onNodesWith(Labels.HOSTNAME, "n")));
    ScaleUpPlan plan =
        plan(
            with(node("n", "4")),
            request(
                List.of(copies(3, pod("any", "4")), picky, small),
                group("rare", "4").maxSize(1).priority(1),
                group("plain", "4")));

    assertThat(plan.isComplete()).isTrue();
  }

  @Test
  void countsOnNodesThatAGroupHasBeenAskedFor() {
    ScaleUpPlan plan =
        plan(
            with(node("n", "4").label("pool", "g")),
            request(copies(5, pod("web", "4")), group("g", "4").targetSize(3).maxSize(4)));

    assertThat(placedOn(plan))
        .containsExactly("web-0@n", "web-1@g-upcoming-1", "web-2@g-upcoming-2", "web-3@g-new-1");
    assertThat(plan.upcoming()).hasSize(2).noneMatch(UpcomingNode::registered);
    assertThat(plan.stoppedBy())
        .map(ReachedLimit::kind)
        .containsExactly(ReachedLimit.Kind.GROUP_SIZE);
  }

  @ParameterizedTest
  @CsvSource({"5, 0, 0", "16, 1, 1"})
  void countsOnAGpuNodeWhoseDevicesAreComingUntilItIsOverdue(
      int minutes, int newNodes, int warnings) {
    Node.Builder starting =
        node("n", "8").label("pool", "gpu").createdAt(NOON.minusSeconds(60L * minutes));
    Workload train = copies(2, pod("train", "1").requests(GPU, "1"));
    ScaleUpPlan plan =
        plan(
            with(starting),
            request(train, group(node("gpu", "8").allocatable(GPU, "2"))).now(NOON));

    assertThat(plan.isComplete()).isTrue();
    assertThat(plan.newNodes()).hasSize(newNodes);
    assertThat(plan.upcoming()).hasSize(1 - newNodes);
    assertThat(plan.warnings()).hasSize(warnings);
  }

  @ParameterizedTest
  @CsvSource({"5, 1", "600, 2"})
  void aNodeThatIsNotReadyCountsOnlyWhileYoungAndPaysForItsDaemons(int minutes, int newNodes) {
    Node unready =
        node("n", "4")
            .ready(false)
            .taint(Taint.noSchedule("node.kubernetes.io/not-ready", ""))
            .createdAt(NOON.minusSeconds(60L * minutes))
            .build();
    Cluster cluster =
        Cluster.of(List.of(unready), List.of(), new DaemonSet(pod("agent", "1").build()));

    assertThat(
            plan(cluster, request(copies(4, pod("web", "1")), group("g", "4")).now(NOON))
                .newNodes())
        .hasSize(newNodes);
  }

  @Test
  void chargesOnlyTheDaemonSetsThatWouldRun() {
    Taint taint = Taint.noSchedule("dedicated", "");
    Cluster cluster =
        Cluster.of(
            List.of(),
            List.of(),
            new DaemonSet(pod("shy", "1").build()),
            new DaemonSet(
                pod("bold", "1").editSpec(s -> s.tolerate(Toleration.exists(""))).build()),
            new DaemonSet(
                pod("elsewhere", "1")
                    .editSpec(s -> s.tolerate(Toleration.exists("")).onNodesWith("os", "windows"))
                    .build()));
    Workload web =
        copies(1, pod("web", "2").editSpec(spec -> spec.tolerate(Toleration.exists(""))));
    NewNode node =
        plan(cluster, request(web, group(node("g", "4").taint(taint)))).newNodes().get(0);

    assertThat(node.daemons()).map(Pod::name).containsExactly("bold");
    assertThat(node.utilization("cpu")).isEqualTo(0.75);
    assertThat(node.utilization(GPU)).isZero();
  }

  @Test
  void learnsDaemonAndMirrorPodsFromTheGroupsOwnNodes() {
    Cluster cluster =
        Cluster.of(
            List.of(node("n", "4").label("pool", "g").build(), node("other", "1").build()),
            List.of(
                daemonOn("n", "logs"),
                daemonOn("other", "driver"),
                pod("proxy", "1").nodeName("n").controller(new Owner("Node", "n")).build()));
    ScaleUpPlan plan = plan(cluster, request(copies(3, pod("web", "2")), group("g", "4")));

    assertThat(plan.newNodes()).hasSize(2);
    assertThat(plan.newNodes().get(0).daemons()).map(Pod::name).containsExactly("logs", "proxy");
  }

  private static Pod daemonOn(String node, String name) {
    NodeSelectorTerm pinned =
        new NodeSelectorTerm(List.of(), List.of(Requirement.in(NodeSelectorTerm.NAME_FIELD, node)));
    return pod(name, "1")
        .nodeName(node)
        .controller(new Owner("DaemonSet", name))
        .editSpec(spec -> spec.nodeAffinity(new NodeSelector(List.of(pinned))))
        .build();
  }

  @Test
  void saysWhichClusterLimitStoppedThePlan() {
    Cluster cluster = with(node("n", "4").allocatable(GPU, "1"), pod("busy", "4").nodeName("n"));
    Function<ClusterLimits, String> outcome =
        limits -> {
          ScaleUpPlan plan =
              plan(
                  cluster,
                  request(copies(9, pod("web", "4")), group(node("g", "4").allocatable(GPU, "2")))
                      .clusterLimits(limits));
          return plan.newNodes().size() + " " + plan.stoppedBy();
        };

    assertThat(outcome.apply(new ClusterLimits(3, Resources.NONE)))
        .isEqualTo("2 [the cluster is at its limit of 3 nodes]");
    assertThat(outcome.apply(new ClusterLimits(99, Resources.of("cpu", "19"))))
        .isEqualTo("3 [another node would pass the cluster's limit of 19 cpu]");
    assertThat(outcome.apply(new ClusterLimits(99, Resources.of("memory", "8Gi"))))
        .startsWith("1 ")
        .contains("8Gi memory");
    assertThat(outcome.apply(new ClusterLimits(99, Resources.of(GPU, "9"))))
        .startsWith("4 ")
        .contains(GPU);
    assertThat(outcome.apply(new ClusterLimits(10, Resources.NONE))).isEqualTo("9 []");
  }

  @Test
  void saysWhenItsOwnLimitsStoppedThePlan() {
    ScaleUpRequest.Builder request = request(copies(9, pod("web", "4")), group("g", "4"));
    ScaleUpPlan few = plan(planner().limits(Limits.DEFAULT.withMaxNodes(2)), EMPTY, request);
    ScaleUpPlan late =
        plan(
            planner().limits(Limits.DEFAULT.withMaxTime(Duration.ZERO, InstantSource.fixed(NOON))),
            EMPTY,
            request);

    assertThat(few.placements()).hasSize(2);
    assertThat(few.stoppedBy())
        .map(ReachedLimit::kind)
        .containsExactly(ReachedLimit.Kind.SIMULATED_NODES);
    assertThat(late.unschedulable()).hasSize(9);
    assertThat(late.stoppedBy()).map(ReachedLimit::kind).containsExactly(ReachedLimit.Kind.TIME);
  }

  @Test
  void allOrNothingHoldsBackEveryWorkloadButNotThePendingPods() {
    Cluster cluster = Cluster.of(List.of(), List.of(pod("pending", "4").build()));
    List<Workload> both = List.of(copies(2, pod("web", "4")), copies(2, pod("db", "4")));
    ScaleUpPlan refused =
        plan(cluster, request(both, group("g", "4").maxSize(4)).allOrNothing(true));
    ScaleUpPlan granted =
        plan(cluster, request(both, group("g", "4").maxSize(5)).allOrNothing(true));

    assertThat(placedOn(refused)).containsExactly("pending@g-new-1");
    assertThat(refused.unschedulable()).hasSize(4);
    assertThat(refused.stoppedBy()).map(ReachedLimit::subject).containsExactly("g");
    assertThat(refused.warnings()).singleElement().asString().contains("all-or-nothing");
    assertThat(granted.placements()).hasSize(5);
  }

  @Test
  void allOrNothingWithoutWorkloadsBindsThePendingPods() {
    Cluster cluster = with(node("n", "1"), pod("small", "1"), pod("huge", "99"));
    ScaleUpPlan plan = plan(cluster, request(List.of(), group("g", "4")).allOrNothing(true));

    assertThat(plan.placements()).isEmpty();
    assertThat(plan.unschedulable()).hasSize(2);
  }

  @Test
  void aPodWaitsForTheOneThatItMustBeNear() {
    PodAffinityTerm nearDb = PodAffinityTerm.of(LabelSelector.of("app", "db"), Labels.ZONE);
    Workload web =
        copies(1, pod("web", "1").editSpec(s -> s.near(nearDb).onNodesWith(Labels.HOSTNAME, "n")));
    ScaleUpPlan plan =
        plan(
            with(node("n", "1").label(Labels.ZONE, "a")),
            request(List.of(web, copies(1, pod("db", "8"))), zone("a")));

    assertThat(placedOn(plan)).containsExactly("db-0@a-new-1", "web-0@n");
  }

  @Test
  void aNodeThatWasOpenedForSpreadTakesOtherPodsToo() {
    Workload web = copies(2, spread("web", "1", Labels.ZONE, 2));
    Workload db = copies(1, pod("db", "1").editSpec(spec -> spec.onNodesWith("pool", "b")));
    ScaleUpPlan plan =
        plan(EMPTY, request(List.of(web, db), zone("a").priority(1), zone("b").maxSize(1)));

    assertThat(placedOn(plan)).containsExactly("web-0@a-new-1", "web-1@b-new-1", "db-0@b-new-1");
  }

  @Test
  void newPodsTakeNamesThatAreFree() {
    Cluster cluster =
        with(node("n", "99"), pod("web-4", "1").nodeName("n"), pod("solo", "1").nodeName("n"));
    List<Workload> workloads =
        List.of(
            copies(1, pod("web", "1")),
            copies(1, pod("web", "1")),
            copies(1, pod("job", "1")),
            new Workload(Workload.BARE_POD, pod("job-0", "1").build(), 1),
            new Workload(Workload.BARE_POD, pod("solo", "1").build(), 1));

    assertThat(plan(cluster, request(workloads)).placements())
        .map(each -> each.pod().name())
        .containsExactly("web-5", "web-6", "job-1", "job-0", "solo-1");
  }

  @Test
  void extremeRequestsEndWithAnAnswerOrANamedLimit() {
    ScaleUpPlan nothingFits =
        plan(EMPTY, request(copies(ScaleUpPlanner.MAX_REPLICAS, pod("web", "9")), group("g", "1")));
    NodeGroup.Builder vast = group(node("g", "1").allocatable("memory", "7Ei"));

    assertThat(nothingFits.unschedulable().size()).isEqualTo(ScaleUpPlanner.MAX_REPLICAS);
    assertThat(
            plan(EMPTY, request(copies(3, Pod.builder("web").requests("memory", "6Ei")), vast))
                .lowerBound())
        .isEqualTo(3);
    assertThatThrownBy(() -> plan(EMPTY, request(copies(Integer.MAX_VALUE, pod("web", "1")), vast)))
        .hasMessageContaining("limit for one scale-up plan is 1000000");
    assertThatThrownBy(
            () -> plan(EMPTY, request(List.of(), group("g", "1").targetSize(Integer.MAX_VALUE))))
        .hasMessageContaining("250000 simulated nodes");
    assertThatThrownBy(() -> request(List.of(), vast, vast).build())
        .hasMessage("two node groups are named g");
  }

  @Test
  void growthSharesAClusterLimitAmongZonesAndNamesTheLimitOfAnEndlessGroup() {
    ClusterSnapshot empty = DeltaClusterSnapshot.of(EMPTY);
    List<NodeGroup> zones = List.of(zone("a").build(), zone("b").build());
    Pod web = spread("web", "1", Labels.ZONE, 2).build();
    GrownReplicas shared =
        planner()
            .build()
            .replicasWithGrowth(empty, web, zones, new ClusterLimits(4, Resources.NONE), NOON);
    GrownReplicas endless =
        planner()
            .limits(Limits.DEFAULT.withMaxNodes(10))
            .build()
            .replicasWithGrowth(empty, web, zones, ClusterLimits.NONE, NOON);

    assertThat(shared.estimate().replicas()).isEqualTo(32);
    assertThat(shared.estimate().stoppedBy()).isEmpty();
    assertThat(endless.estimate().replicas()).isEqualTo(80);
    assertThat(endless.estimate().stoppedBy()).contains(StopReason.NODE_LIMIT);
    assertThat(empty.nodeCount()).isZero();
  }

  @Test
  void theBoundAddsUpSeparateGroupsAndSeesOnePerHostPods() {
    PodAffinityTerm apart = PodAffinityTerm.of(LabelSelector.of("app", "one"), Labels.HOSTNAME);
    Workload one =
        copies(7, pod("one", "1").editSpec(s -> s.awayFrom(apart).onNodesWith("pool", "a")));
    Workload two = copies(9, pod("two", "1").editSpec(s -> s.onNodesWith("pool", "b")));
    ScaleUpPlan plan =
        plan(
            with(node("n", "4").label("pool", "a")),
            request(
                List.of(one, two),
                group("a", "4").pricePerHour(0.1),
                group("b", "4").pricePerHour(0.2)));

    assertThat(plan.lowerBound()).isEqualTo(6 + 3);
    assertThat(plan.costPerHour()).hasValue(1.2);
    assertThat(plan.costLowerBound()).hasValue(1.2);
  }
}
