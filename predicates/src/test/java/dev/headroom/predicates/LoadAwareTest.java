package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Container;
import dev.headroom.core.Node;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nodes have 8 CPUs and 32Gi, so the default threshold lets their load reach 5,239m. */
class LoadAwareTest {
  private static final String NAME = "LoadAwareScheduling";
  private static final String CPU_EXCEEDED = "node(s) cpu usage exceed threshold";
  private static final String AGGREGATE_EXCEEDED = "node(s) cpu aggregated usage exceed threshold";
  private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");
  private static final UsageEstimator DEFAULT = UsageEstimator.scaled(Map.of(), false);

  /** Estimated at 1,700m. */
  private static final Pod BURSTABLE =
      Pod.builder("burstable")
          .editSpec(
              spec ->
                  spec.container(
                      Container.of(
                          Resources.of("cpu", "1", "memory", "2Gi"),
                          Resources.of("cpu", "2", "memory", "4Gi"))))
          .build();

  /** A batch pod, estimated at 250m. */
  private static final Pod BEST_EFFORT = Pod.builder("best-effort").requests().build();

  private final LoadAwareArgs.Builder args =
      LoadAwareArgs.builder(InstantSource.fixed(NOON.plusSeconds(10)));
  private final ClusterSnapshot snapshot =
      DeltaClusterSnapshot.of(Cluster.of(List.of(node("n").build()), List.of()));

  private static Node.Builder node(String name) {
    return Node.builder(name).allocatable("cpu", "8", "memory", "32Gi");
  }

  private static Resources cpu(long millis) {
    return Resources.NONE.with("cpu", millis);
  }

  private static Pod asking(String name, String cpu) {
    return Pod.builder(name).requests("cpu", cpu, "memory", "1Mi").build();
  }

  private static NodeLoad.PodUsage share(String pod, long millis) {
    return new NodeLoad.PodUsage("default", pod, cpu(millis), true);
  }

  private void report(long millis, NodeLoad.PodUsage... pods) {
    report(NodeLoad.of("n", NOON, cpu(millis)).withPods(List.of(pods)));
  }

  private void report(NodeLoad... reports) {
    snapshot.setObjects(ClusterObjects.of(reports));
  }

  /** Binds a pod some seconds before the report; it was initialised 100 seconds later. */
  private void run(Pod pod, int secondsBefore) {
    Instant at = NOON.minusSeconds(secondsBefore);
    PodStatus status =
        new PodStatus(PodStatus.Phase.RUNNING, false, "", at, at, at.plusSeconds(100), null);
    snapshot.forceAddPod(pod.toBuilder().nodeName("n").status(status).build(), "n");
  }

  private PredicateChecker checker() {
    return PredicateChecker.builder().loadAware(args.build()).build();
  }

  private String verdict(Pod pod) {
    return checker().check(snapshot, pod, "n").map(it -> it.reasons().get(0)).orElse("fits");
  }

  private long score(Pod pod) {
    return checker().score(snapshot, pod).get(0).byPlugin().get(NAME);
  }

  /** Finds the most millicores that the filter lets one more prod pod bring. */
  private long headroom() {
    return IntStream.rangeClosed(0, 8000)
            .filter(
                new IntPredicate() {
                  private final PredicateChecker checker =
                      PredicateChecker.builder()
                          .disable("NodeResourcesFit")
                          .loadAware(args.estimator(LoadAwareTest::probeOrDefault).build())
                          .build();

                  @Override
                  public boolean test(int millis) {
                    return checker.check(snapshot, asking("probe", millis + "m"), "n").isPresent();
                  }
                })
            .findFirst()
            .orElse(8001)
        - 1;
  }

  private static Resources probeOrDefault(Pod pod) {
    return pod.name().equals("probe") ? pod.spec().requests() : DEFAULT.estimate(pod);
  }

  @Test
  void isOffUnlessConfigured() {
    report(8000);
    assertThat(PredicateChecker.standard().check(snapshot, BURSTABLE, "n")).isEmpty();
    assertThat(verdict(BURSTABLE)).isEqualTo(CPU_EXCEEDED);
    assertThat(checker().score(snapshot, BURSTABLE)).isEmpty();
  }

  @Test
  void estimatesFromTheLargerOfRequestAndLimit() {
    assertThat(DEFAULT.estimate(BURSTABLE)).isEqualTo(cpu(1700).with("memory", 3006477107L));
  }

  @Test
  void aPodWithoutLimitsIsEstimatedFromItsRequests() {
    assertThat(DEFAULT.estimate(asking("p", "4")).get("cpu")).isEqualTo(3400);
  }

  @Test
  void eachClassReadsItsOwnResources() {
    Pod batch = Pod.builder("b").requests("kubernetes.io/batch-cpu", "4000").build();
    Pod mid = asking("m", "2").toBuilder().editSpec(spec -> spec.priority(7500)).build();
    assertThat(DEFAULT.estimate(batch)).isEqualTo(cpu(3400).with("memory", 209715200));
    assertThat(DEFAULT.estimate(mid)).isEqualTo(cpu(0).with("memory", 0));
  }

  @ParameterizedTest
  @CsvSource({
    "koord-mid, 9500, LS, 1700",
    "koord-free, 0, , 0",
    "other, 5500, , 850",
    "other, 9500, BE, 2550",
    ", 5999, LS, 2550",
    ", 6000, , 850",
    ", 3000, , 0",
    ", 0, other, 850"
  })
  void theClassComesFromLabelThenPriorityThenQos(String label, int priority, String qos, long cpu) {
    Pod.Builder pod =
        Pod.builder("p")
            .requests("cpu", "1", "kubernetes.io/mid-cpu", "2k", "kubernetes.io/batch-cpu", "3k")
            .editSpec(spec -> spec.priority(priority));
    Optional.ofNullable(label).ifPresent(it -> pod.label("koordinator.sh/priority-class", it));
    Optional.ofNullable(qos).ifPresent(it -> pod.label("koordinator.sh/qosClass", it));
    assertThat(DEFAULT.estimate(pod.build()).get("cpu")).isEqualTo(cpu);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"cpu\": 10}|200",
        "{\"c\\u0070u\":10}|200",
        "{\"cpu\":300}|2000",
        "{\"memory\":10}|1700",
        "{\"cpu\":1.5}|1700",
        "{\"cpu\":10,}|1700",
        "{\"cpu\":10} x|1700",
        "{\"cpu\":\"10\"}|1700",
        "{\"cpu|1700",
        "[10]|1700"
      })
  void aPodMayOverrideTheFactorsWithUsableJson(String json, long cpu) {
    Pod pod =
        BURSTABLE.toBuilder()
            .annotation("scheduling.koordinator.sh/load-estimated-scaling-factors", json)
            .build();
    assertThat(UsageEstimator.scaled(Map.of(), true).estimate(pod).get("cpu")).isEqualTo(cpu);
    assertThat(DEFAULT.estimate(pod).get("cpu")).isEqualTo(1700);
  }

  @Test
  void roundsThePercentageWithTheIncomingPodIncluded() {
    report(3539);
    assertThat(verdict(BURSTABLE)).isEqualTo("fits");
    report(3540);
    assertThat(verdict(BURSTABLE)).isEqualTo(CPU_EXCEEDED);
  }

  @Test
  void roundsInDoublesAsKoordinatorDoes() {
    args.usageThresholds(Map.of("cpu", 57));
    report(0);
    assertThat(headroom()).isEqualTo(4600);
  }

  @Test
  void unsettledPodsAddWhatTheirEstimatesExceedTheirUsageBy() {
    run(asking("a", "2"), 30);
    run(asking("b", "1"), 60);
    run(BEST_EFFORT, 3600);
    report(3000, share("a", 500), share("b", 100));
    assertThat(verdict(asking("incoming", "1"))).isEqualTo(CPU_EXCEEDED);
    assertThat(headroom()).isEqualTo(5239 - 4450);
  }

  @Test
  void aPodStaysUnsettledUntilItsDeadline() {
    String annotation = "scheduling.koordinator.sh/load-estimated-seconds-after-initialized";
    run(asking("a", "2").toBuilder().annotation(annotation, "201").build(), 300);
    report(500, share("a", 500));
    long settled = 5239 - 500;
    long unsettled = 5239 - 1700;
    args.estimatedAfterPodScheduled(Duration.ofMinutes(5));
    assertThat(headroom()).isEqualTo(settled);
    args.estimatedAfterPodScheduled(Duration.ofSeconds(301));
    assertThat(headroom()).isEqualTo(unsettled);
    args.estimatedAfterInitialized(Duration.ofSeconds(200));
    assertThat(headroom()).isEqualTo(settled);
    args.allowCustomizeEstimation(true);
    assertThat(headroom()).isEqualTo(unsettled);
  }

  private void reportPercentiles(NodeLoad.PodUsage share) {
    run(asking("old", "1"), 3600);
    report(
        new NodeLoad(
            "n",
            NOON,
            NodeLoad.DEFAULT_INTERVAL,
            cpu(3000),
            cpu(400),
            List.of(
                new NodeLoad.Aggregate(NodeLoad.Statistic.P95, Duration.ofMinutes(30), cpu(5600)),
                new NodeLoad.Aggregate(NodeLoad.Statistic.P95, Duration.ofMinutes(5), cpu(4000))),
            List.of(share)));
  }

  private void aggregate(NodeLoad.Statistic statistic, int minutes) {
    args.aggregatedThresholds(Map.of("cpu", 70), statistic, Duration.ofMinutes(minutes));
  }

  @Test
  void prodPodsMeetProdThresholdsAndOthersTheAggregatedOnes() {
    reportPercentiles(share("old", 2000));
    args.prodUsageThresholds(Map.of("cpu", 50));
    aggregate(NodeLoad.Statistic.P95, 0);
    assertThat(verdict(BURSTABLE)).isEqualTo("fits");
    assertThat(verdict(BEST_EFFORT)).isEqualTo(AGGREGATE_EXCEEDED);
    aggregate(NodeLoad.Statistic.P95, 5);
    assertThat(verdict(BEST_EFFORT)).isEqualTo("fits");
    args.prodUsageIncludeSys(true);
    assertThat(verdict(BURSTABLE)).isEqualTo(CPU_EXCEEDED);
  }

  @Test
  void aProdPodThatTheReportPutsInAnotherClassCountsAsItsEstimate() {
    reportPercentiles(new NodeLoad.PodUsage("default", "old", cpu(2000), false));
    args.prodUsageThresholds(Map.of("cpu", 50));
    assertThat(headroom()).isEqualTo(4039 - 850);
  }

  @Test
  void prodUsageIncludesWhatNewProdPodsHaveYetToUse() {
    run(asking("unreported", "1"), 0);
    run(asking("warming", "2"), 0);
    run(BEST_EFFORT, 0);
    report(200, share("warming", 200));
    args.prodUsageThresholds(Map.of("cpu", 50));
    assertThat(headroom()).isEqualTo(4039 - 850 - 1700);
  }

  @Test
  void withNothingMeasuredAnUnreportedPodStillCounts() {
    reportPercentiles(share("old", 2000));
    run(asking("unreported", "2"), 0);
    aggregate(NodeLoad.Statistic.P95, 10);
    assertThat(headroom()).isEqualTo(5639 - 850 - 1700);
  }

  @Test
  void aMissingPercentileFallsBackToUsageButAMissingWindowToEstimates() {
    reportPercentiles(share("old", 2000));
    aggregate(NodeLoad.Statistic.P50, 0);
    assertThat(headroom()).isEqualTo(5639 - 3000);
    aggregate(NodeLoad.Statistic.P95, 10);
    assertThat(headroom()).isEqualTo(5639 - 850);
  }

  @Test
  void scoresTheWeightedMeanOfWhatIsLeft() {
    report(NodeLoad.of("n", NOON, cpu(3000).with("memory", (23L << 30) - 3006477107L)));
    assertThat(score(BURSTABLE)).isEqualTo(34);
    args.dominantResourceWeight(2).resourceWeights(Map.of("cpu", 1, "memory", 1));
    assertThat(score(BURSTABLE)).isEqualTo(31);
    args.resourceWeights(Map.of());
    assertThat(score(BURSTABLE)).isEqualTo(28);
  }

  @Test
  void scoresByProdUsageOrAPercentileOnRequest() {
    reportPercentiles(share("old", 2000));
    args.resourceWeights(Map.of("cpu", 1));
    assertThat(score(BURSTABLE)).isEqualTo(41);
    args.aggregatedScore(NodeLoad.Statistic.P95, Duration.ZERO);
    assertThat(score(BURSTABLE)).isEqualTo(8);
    args.scoreAccordingProdUsage(true);
    assertThat(score(BURSTABLE)).isEqualTo(53);
    assertThat(score(BEST_EFFORT)).isEqualTo(26);
  }

  @Test
  void anExpiredReportRefusesPassesOrIsUsedButNeverScores() {
    report(NodeLoad.of("n", NOON.minusSeconds(169), cpu(4000)));
    assertThat(verdict(BEST_EFFORT)).isEqualTo("fits");
    report(NodeLoad.of("n", NOON.minusSeconds(170), cpu(4000)));
    assertThat(verdict(BEST_EFFORT)).isEqualTo("node(s) nodeMetric expired");
    assertThat(checker().warnings(snapshot))
        .singleElement()
        .asString()
        .contains("1 of 1", "expired");
    args.enableScheduleWhenNodeMetricsExpired(true);
    assertThat(verdict(BURSTABLE)).isEqualTo("fits");
    args.filterExpiredNodeMetrics(false);
    assertThat(verdict(BURSTABLE)).isEqualTo(CPU_EXCEEDED);
    assertThat(score(BEST_EFFORT)).isZero();
  }

  @Test
  void aNodeWithoutMetricsPassesWithAWarningAndNoScore() {
    assertThat(verdict(asking("p", "8"))).isEqualTo("fits");
    assertThat(score(BURSTABLE)).isZero();
    assertThat(checker().warnings(snapshot)).singleElement().asString().contains("no metrics");
  }

  @Test
  void daemonSetPodsAreExemptFromTheFilterOnly() {
    report(NodeLoad.of("n", NOON, cpu(8000).with("memory", 1)));
    Pod daemon = BURSTABLE.toBuilder().controller(new Owner("DaemonSet", "agent")).build();
    assertThat(verdict(daemon)).isEqualTo("fits");
    assertThat(score(daemon)).isEqualTo(45);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "scheduling|usage-thresholds|{\"usageThresholds\":{\"cpu\":50}}|1039",
        "scheduling|usage-thresholds|{\"usageThresholds\":{\"memory\":50}}|8000",
        "scheduling|usage-thresholds|{\"usageThresholds\":|2239",
        "scheduling|usage-thresholds|{\"prodUsageThresholds\":{\"cpu\":50}}|2039",
        "scheduling|usage-thresholds|{\"aggregatedUsage\":{\"usageThresholds\":{\"cpu\":70}}}|2239",
        "scheduling|usage-thresholds|{\"aggregatedUsage\":{\"usageThresholds\":{\"cpu\":70},"
            + "\"usageAggregationType\":\"p95\",\"usageAggregatedDuration\":\"5m\"}}|1639",
        "node|raw-allocatable|{\"cpu\":\"6\"}|929",
        "node|raw-allocatable|{\"cpu\":\"six\"}|2239",
        "node|reservation|{\"resources\":{\"cpu\":\"2\"}}|929",
        "node|reservation|{\"resources\":{\"cpu\":\"1\"},\"reservedCPUs\":\"0-1,1\"}|929",
        "node|reservation|{\"reservedCPUs\":\"0-1\",\"applyPolicy\":\"ReservedCPUsOnly\"}|2239"
      })
  void annotationsChangeANodesThresholdsAndCapacity(
      String prefix, String key, String json, long headroom) {
    reportPercentiles(share("old", 2000));
    snapshot.updateNode(node("n").annotation(prefix + ".koordinator.sh/" + key, json).build());
    assertThat(headroom()).isEqualTo(headroom);
  }

  @Test
  void eachPodOfABurstCountsBeforeTheNextReport() {
    report(0);
    PredicateChecker checker = checker();
    int placed = 0;
    while (checker.findNode(snapshot, asking("p" + placed, "1")).isPresent()) {
      snapshot.forceAddPod(asking("p" + placed++, "1"), "n");
    }
    assertThat(placed).isEqualTo(6);
  }

  @Test
  void aNominatedPodAddsNoLoad() {
    report(3000);
    snapshot.nominate(
        asking("next", "2").toBuilder().status(PodStatus.PENDING.nominatedTo("n")).build());
    assertThat(headroom()).isEqualTo(5239 - 3000);
  }

  @Test
  void loadFollowsForkRevertAndCommit() {
    report(3000);
    PredicateChecker checker = checker();
    snapshot.fork();
    snapshot.fork();
    snapshot.forceAddPod(asking("p", "1"), "n");
    snapshot.commit();
    assertThat(checker.findNode(snapshot, BURSTABLE)).isEmpty();
    snapshot.revert();
    assertThat(checker.findNode(snapshot, BURSTABLE)).contains("n");
    try (Fork unused = snapshot.openFork()) {
      report(4000);
      assertThat(checker.findNode(snapshot, BURSTABLE)).isEmpty();
    }
    assertThat(checker.findNode(snapshot, BURSTABLE)).contains("n");
  }

  @Test
  void aMovedPodTakesItsLoadWithIt() {
    snapshot.addNode(node("other").build());
    run(asking("hog", "100m"), 3600);
    report(
        NodeLoad.of("n", NOON, cpu(4000)).withPods(List.of(share("hog", 3000))),
        NodeLoad.of("other", NOON, cpu(1000)));
    assertThat(checker().findNode(snapshot, BURSTABLE)).contains("other");

    Pod moved = snapshot.removePod("default", "hog").replacement();
    assertThat(headroom()).isEqualTo(5239 - 1000);
    snapshot.forceAddPod(moved, "other");
    assertThat(checker().explain(snapshot, BURSTABLE).feasibleNodes()).containsExactly("n");

    snapshot.removePod("default", "hog");
    snapshot.forceAddPod(moved, "n");
    assertThat(headroom()).isEqualTo(5239 - 4000);
  }
}
