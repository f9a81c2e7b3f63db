package dev.headroom.estimator.scaledown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Container;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Removal;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScaleDownPlannerTest {
  private static final String AUTOSCALER = "cluster-autoscaler.kubernetes.io/";

  private final List<Node> nodes = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final ScaleDownRequest.Builder request = ScaleDownRequest.builder();

  private static Pod.Builder pod(String name, String cpu) {
    return Pod.builder(name)
        .label("app", "web")
        .controller(new Owner("ReplicaSet", "web"))
        .requests("cpu", cpu);
  }

  private void node(Node.Builder node, String cpu, Pod.Builder... running) {
    Node built = node.allocatable("cpu", cpu).build();
    nodes.add(built);
    Arrays.stream(running).forEach(pod -> pods.add(pod.nodeName(built.name()).build()));
  }

  private void node(String name, Pod.Builder... running) {
    node(Node.builder(name).label("pool", "general"), "8", running);
  }

  private ScaleDownPlan plan(ClusterObject... objects) {
    return new ScaleDownPlanner(PredicateChecker.standard())
        .plan(DeltaClusterSnapshot.of(Cluster.of(nodes, pods, objects)), request.build());
  }

  private static Blocked blocked(ScaleDownPlan plan, String node) {
    return plan.blocked().stream()
        .filter(blocked -> blocked.node().equals(node))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void removalsHoldTogetherAndTheFullestNodeStays() {
    node("a", pod("a1", "3"));
    node("b", pod("b1", "3"), pod("b2", "2"));
    node("c", pod("c1", "2"));

    ScaleDownPlan plan = plan();

    assertThat(plan.removable())
        .containsExactly(new Removal("c", List.of(new Placement(pods.get(3).replacement(), "b"))));
    assertThat(plan.blocked())
        .containsExactly(
            new Blocked(
                "a", Cause.NO_ROOM, "pod default/a1 fits on no other node: 1 Insufficient cpu"),
            new Blocked("b", Cause.RECEIVES_PODS, "it takes pod default/c1 from c"));
    assertThat(plan.savingsPerHour()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"false, 0", "true, 1"})
  void theDrainingNodeStaysASpreadDomain(boolean honorsTaints, int removable) {
    SpreadConstraint spread =
        SpreadConstraint.of(1, Labels.HOSTNAME, LabelSelector.of("app", "web"))
            .honoring(true, honorsTaints);
    List.of("a", "b")
        .forEach(name -> node(name, pod(name + "1", "1").editSpec(spec -> spec.spread(spread))));

    ScaleDownPlan plan = plan();

    assertThat(plan.removable()).hasSize(removable);
    assertThat(blocked(plan, "a").reason())
        .contains(honorsTaints ? "takes pod" : "topology spread");
  }

  @Test
  void laterCandidatesAreExaminedWhenTheFirstCannotGo() {
    node("keeper", pod("k1", "2"), pod("k2", "2"), pod("k3", "2"));
    node("free", pod("f1", "1"), pod("f2", "1"));
    node(
        Node.builder("stuck").label("disk", "ssd"),
        "8",
        pod("s1", "100m").editSpec(spec -> spec.onNodesWith("disk", "ssd")));

    ScaleDownPlan plan = plan();

    assertThat(plan.removable()).map(Removal::node).contains("free");
    assertThat(plan.blocked()).map(Blocked::node).contains("stuck");
  }

  static Stream<Arguments> drainRules() {
    Consumer<PodSpec.Builder> scratch = spec -> spec.localVolumes(List.of("tmp"));
    return Stream.of(
        arguments(pod("p", "1").controller(null), "has no controller"),
        arguments(pod("p", "1").editSpec(scratch), "has local storage, in its volume tmp"),
        arguments(
            pod("p", "1").namespace("kube-system"),
            "is in kube-system and has no disruption budget"),
        arguments(
            pod("p", "1").annotation(AUTOSCALER + "safe-to-evict", "false"),
            "safe-to-evict: false"),
        arguments(
            pod("p", "1").annotation("karpenter.sh/do-not-disrupt", "true"), "do-not-disrupt"),
        arguments(pod("p", "1").controller(new Owner("Rollout", "web")), "moves"),
        arguments(
            pod("p", "1")
                .controller(null)
                .editSpec(scratch)
                .annotation(AUTOSCALER + "safe-to-evict", "true"),
            "moves"),
        arguments(
            pod("p", "1")
                .editSpec(scratch)
                .annotation(AUTOSCALER + "safe-to-evict-local-volumes", "a,tmp"),
            "moves"),
        arguments(
            pod("p", "1").controller(new Owner("DaemonSet", "agent")).editSpec(scratch),
            "stays behind"),
        arguments(
            pod("p", "1").controller(null).annotation("kubernetes.io/config.mirror", "x"),
            "stays behind"),
        arguments(
            pod("p", "1").controller(null).status(PodStatus.PENDING.asTerminating()),
            "stays behind"));
  }

  @ParameterizedTest
  @MethodSource("drainRules")
  void followsTheDrainRules(Pod.Builder pod, String outcome) {
    node(Node.builder("keeper").annotation(AUTOSCALER + "scale-down-disabled", "true"), "8");
    node("n", pod);

    ScaleDownPlan plan = plan();

    assertThat(blocked(plan, "keeper").cause()).isEqualTo(Cause.ANNOTATION);
    switch (outcome) {
      case "moves" ->
          assertThat(plan.removable())
              .containsExactly(
                  new Removal("n", List.of(new Placement(pods.get(0).replacement(), "keeper"))));
      case "stays behind" ->
          assertThat(plan.removable()).containsExactly(new Removal("n", List.of()));
      default ->
          assertThat(blocked(plan, "n").reason()).contains("pod " + pods.get(0).id(), outcome);
    }
  }

  @Test
  void flagsChangeTheDrainRules() {
    node(Node.builder("keeper").annotation("karpenter.sh/do-not-disrupt", "true"), "8");
    node("system", pod("dns", "1").namespace("kube-system"));
    node("scratch", pod("cache", "1").editSpec(spec -> spec.localVolumes(List.of("tmp"))));
    node("custom", pod("canary", "1").controller(new Owner("Rollout", "web")));
    assertThat(
            plan(new DisruptionBudget("kube-system", "dns", LabelSelector.EVERYTHING, 1))
                .removable())
        .map(Removal::node)
        .containsExactlyInAnyOrder("system", "custom");

    request
        .skipNodesWithSystemPods(false)
        .skipNodesWithLocalStorage(false)
        .skipNodesWithCustomControllerPods(true);
    assertThat(plan().removable())
        .map(Removal::node)
        .containsExactlyInAnyOrder("system", "scratch");
  }

  @Test
  void aBudgetRefillsAsReplacementsBecomeReady() {
    List.of("a", "b", "c", "d").forEach(name -> node(name, pod(name + "1", "1")));

    assertThat(
            plan(new DisruptionBudget("default", "web", LabelSelector.of("app", "web"), 1))
                .removable())
        .hasSize(3);
  }

  @Test
  void aStrictBudgetIsSpentAcrossTheWholePlan() {
    List.of("a", "b", "c", "d").forEach(name -> node(name, pod(name + "1", "1")));
    request.refillBudgets(false);

    ScaleDownPlan plan =
        plan(new DisruptionBudget("default", "web", LabelSelector.of("app", "web"), 2));

    assertThat(plan.removable()).hasSize(2);
    assertThat(plan.blocked())
        .map(Blocked::reason)
        .contains("disruption budget default/web has 0 of 2 evictions left, and the node needs 1");
  }

  @Test
  void groupsKeepTheirMinimumAndTheDearerNodesGo() {
    List.of("a", "b", "c").forEach(name -> node(name, pod(name + "1", "1")));
    node(Node.builder("cheap").label("pool", "spot"), "8");
    request.groups(
        List.of(
            NodeGroup.builder("general", nodes.get(0))
                .members(LabelSelector.of("pool", "general"))
                .minSize(1)
                .pricePerHour(2.0)
                .build(),
            NodeGroup.builder("spot", nodes.get(3))
                .members(LabelSelector.of("pool", "spot"))
                .pricePerHour(0.5)
                .build()));

    ScaleDownPlan plan = plan();

    assertThat(plan.blocked()).hasSize(1);
    assertThat(plan.savingsPerHour()).hasValue(4.5);
  }

  @Test
  void aLargeEmptyNodeStaysIfThatLetsMoreGo() {
    node(Node.builder("large"), "32");
    List.of("a", "b", "c").forEach(name -> node(name, pod(name + "1", "6")));

    assertThat(plan().blocked()).map(Blocked::node).containsExactly("large");
  }

  @Test
  void pendingPodsThatFitNowKeepTheirRoom() {
    node("a", pod("a1", "5"));
    node("b", pod("b1", "1"));
    node("c");
    request.pendingPods(List.of(pod("waiting", "6").build(), pod("hopeless", "9").build()));

    ScaleDownPlan plan = plan();

    assertThat(plan.removable()).map(Removal::node).containsExactly("c");
    assertThat(blocked(plan, "b").reason()).isEqualTo("pending pod default/waiting needs its room");
  }

  @Test
  void theThresholdAndTheSelectorNarrowTheCandidates() {
    node(
        "starting",
        pod("init", "1")
            .editSpec(spec -> spec.initContainer(Container.of(Resources.of("cpu", "7")))));
    node(Node.builder("other"), "8");
    node("idle", pod("i1", "1"));
    request.utilizationThreshold(0.5).candidates(LabelSelector.of("pool", "general"));

    ScaleDownPlan plan = plan();

    assertThat(plan.removable()).map(Removal::node).containsExactly("idle");
    assertThat(plan.blocked())
        .map(Blocked::reason)
        .containsExactly(
            "its utilization of 88% is not below the threshold of 50%",
            "it does not match the selector");
  }

  @ParameterizedTest
  @CsvSource({"0.5, 4", "1, 8"})
  void aNodeExactlyAtTheThresholdStays(double threshold, String cpu) {
    node("n", pod("p", cpu));
    request.utilizationThreshold(threshold);

    assertThat(blocked(plan(), "n").cause()).isEqualTo(Cause.NOT_A_CANDIDATE);
  }

  @Test
  void anEmptyNodeStaysForThePodNominatedToIt() {
    node("n");
    pods.add(pod("next", "1").status(PodStatus.PENDING.nominatedTo("n")).build());

    assertThat(plan().blocked())
        .containsExactly(
            new Blocked("n", Cause.PENDING_POD, "pending pod default/next is nominated to it"));
  }

  @ParameterizedTest
  @CsvSource({"10, 10", "2, 3"})
  void withPricesTheGreaterSavingBeatsTheGreaterCount(double largePrice, double savings) {
    node(Node.builder("large").label("pool", "large"), "32");
    List.of("a", "b", "c").forEach(name -> node(name, pod(name + "1", "6")));
    request.groups(
        List.of(
            NodeGroup.builder("large", nodes.get(0))
                .members(LabelSelector.of("pool", "large"))
                .pricePerHour(largePrice)
                .build(),
            NodeGroup.builder("general", nodes.get(1))
                .members(LabelSelector.of("pool", "general"))
                .pricePerHour(1.0)
                .build()));

    assertThat(plan().savingsPerHour()).hasValue(savings);
  }

  @ParameterizedTest
  @CsvSource({"8, 1, 13%", "0, 0, 25%"})
  void aNodeWithGpusIsJudgedByThemAlone(String gpus, String used, String utilization) {
    node(
        Node.builder("n").allocatable("nvidia.com/gpu", gpus),
        "8",
        pod("p", "2").requests("nvidia.com/gpu", used));
    request.utilizationThreshold(0.1);

    assertThat(blocked(plan(), "n").reason()).contains("utilization of " + utilization);
  }

  @Test
  void aTimeLimitGivesAPartialPlan() {
    IntStream.range(0, 10).forEach(i -> node("n" + i));
    List<Integer> progress = new ArrayList<>();

    ScaleDownPlan plan =
        new ScaleDownPlanner(PredicateChecker.standard(), Questions.timeFor(4))
            .plan(
                DeltaClusterSnapshot.of(Cluster.of(nodes, pods)),
                request.progress((done, total) -> progress.add(total - done)).build());

    assertThat(plan.stoppedBy()).contains(StopReason.TIME_LIMIT);
    assertThat(plan.removable()).hasSize(3);
    assertThat(plan.blocked())
        .hasSize(7)
        .allMatch(blocked -> blocked.cause() == Cause.NOT_EXAMINED);
    assertThat(progress).isSortedAccordingTo(Comparator.reverseOrder()).endsWith(0);
  }

  private void keeper(String name, String cpu) {
    node(Node.builder(name).annotation(AUTOSCALER + "scale-down-disabled", "true"), cpu);
  }

  private static Pod.Builder near(String app, Pod.Builder pod) {
    return pod.editSpec(
        spec -> spec.near(PodAffinityTerm.of(LabelSelector.of("app", app), Labels.HOSTNAME)));
  }

  private static List<String> moves(ScaleDownPlan plan) {
    return plan.removable().stream()
        .flatMap(removal -> removal.moves().stream())
        .map(move -> move.pod().name() + "@" + move.node())
        .toList();
  }

  @Test
  void aPodMovesAfterTheOneThatItMustBeNear() {
    keeper("k", "8");
    node("n", near("db", pod("api", "3")), pod("db", "1").label("app", "db"));

    assertThat(moves(plan())).containsExactly("db@k", "api@k");
  }

  @Test
  void aMoveDoesNotCountOnAPartnerThatIsStillPending() {
    keeper("k", "8");
    node("n", near("db", pod("api", "1")));
    request.pendingPods(List.of(pod("db", "1").label("app", "db").build()));

    assertThat(blocked(plan(), "n").reason())
        .startsWith("without it, pod default/api would not fit on k");
  }

  @Test
  void theLargestPodOfANodeMovesFirst() {
    keeper("wide", "3");
    keeper("narrow", "1");
    node("n", pod("small", "1"), pod("large", "3"));

    assertThat(moves(plan())).containsExactly("large@wide", "small@narrow");
  }

  @Test
  void scarceRoomIsHeldForThePendingPodOfHighestPriority() {
    node("n");
    request.pendingPods(
        List.of(
            pod("low", "8").build(), pod("high", "8").editSpec(spec -> spec.priority(1)).build()));

    assertThat(blocked(plan(), "n").reason()).contains("default/high");
  }

  /** Enough nodes for the search tree, which must learn that the room is free again. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void roomThatAFailedDrainTookServesTheNext(boolean spareIsKept) {
    IntStream.range(0, 600).forEach(i -> keeper("k" + i, i == 300 && spareIsKept ? "4" : "0"));
    if (!spareIsKept) {
      node(Node.builder("spare"), "64", pod("anchor", "60"));
    }
    for (int i = 0; i < 20; i++) {
      node(Node.builder("stuck" + i), "5", pod("s" + i, "4"), pod("t" + i, "1"));
    }
    node(
        Node.builder("free").unschedulable(true),
        "5",
        pod("f1", "2"),
        pod("f2", "1"),
        pod("f3", "1"));

    assertThat(plan().removable()).map(Removal::node).containsExactly("free");
  }

  @Test
  void aNodeThatCannotGoTakesPodsInPlaceOfOneThatCan() {
    node("a", pod("a1", "1"), pod("a2", "1"), pod("a3", "1"));
    node("b", pod("b1", "1"));
    node(
        Node.builder("stuck").label("disk", "ssd"),
        "8",
        pod("s1", "1").editSpec(spec -> spec.onNodesWith("disk", "ssd")),
        pod("s2", "1"));

    assertThat(plan().blocked()).map(Blocked::node).containsExactly("stuck");
  }

  @Test
  void ofTwoPlansThatRemoveAsManyTheOneWithFewerMovesWins() {
    node("few", pod("f1", "5"));
    node("many", pod("m1", "100m"), pod("m2", "100m"));

    assertThat(moves(plan())).containsExactly("f1@many");
  }

  @Test
  void theNodeWithMoreOfTheScarcestResourceStays() {
    node(Node.builder("roomy").allocatable("memory", "64Gi"), "8");
    for (String name : List.of("a", "b", "c")) {
      node(
          Node.builder(name).allocatable("memory", "8Gi"),
          "16",
          pod(name + "1", "100m").requests("memory", "6Gi"));
    }

    assertThat(plan().blocked()).map(Blocked::node).containsExactly("roomy");
  }

  @Test
  void aPodUnderTwoBudgetsCannotBeEvictedAndABudgetMustMatchInFull() {
    keeper("k", "8");
    node("n", pod("p", "1"));
    DisruptionBudget web =
        new DisruptionBudget("default", "web", LabelSelector.of("app", "web"), 9);
    LabelSelector canaries = web.selector().and(Requirement.exists("canary"));

    assertThat(moves(plan(web, new DisruptionBudget("default", "canaries", canaries, 0))))
        .containsExactly("p@k");
    assertThat(
            blocked(
                    plan(web, new DisruptionBudget("default", "all", LabelSelector.EVERYTHING, 9)),
                    "n")
                .reason())
        .endsWith("several disruption budgets cover it: all, web");
  }

  @Test
  void warnsOfWhatAMovedPodUsesThatIsNotSimulated() {
    keeper("k", "8");
    node("n", pod("p", "1").editSpec(spec -> spec.schedulerName("volcano")));

    assertThat(plan().warnings()).singleElement().asString().contains("volcano");
  }
}
