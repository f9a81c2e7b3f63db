package dev.headroom.estimator.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Controller;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Share;
import dev.headroom.core.Taint;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import dev.headroom.estimator.capacity.CapacityReport.Pending;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.Room;
import dev.headroom.estimator.capacity.CapacityReport.Savings;
import dev.headroom.estimator.capacity.CapacityReport.ZoneLoss;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.internal.workloads.RunningWorkloads;
import dev.headroom.estimator.outage.OutageGate;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.ListAssert;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityReporterTest {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();

  private final List<Node> nodes = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final List<ClusterObject> objects = new ArrayList<>();

  private void node(String name, String pool, String zone, int cpus) {
    nodes.add(
        Node.builder(name)
            .label("pool", pool)
            .label(Labels.ZONE, zone)
            .label("node.kubernetes.io/instance-type", "m")
            .allocatable("cpu", "" + cpus, "memory", "64Gi", "pods", "110")
            .build());
  }

  /** Adds a Deployment with a pod on each node; an empty name leaves one pending. */
  private Controller deployment(String name, int cpus, String... homes) {
    Pod template = Pod.builder(name).label("app", name).requests("cpu", "" + cpus).build();
    Controller controller =
        Controller.of(new Workload(Controller.DEPLOYMENT, template, homes.length));
    objects.add(controller);
    for (String home : homes) {
      pods.add(
          template.toBuilder()
              .name(name + "-" + pods.size())
              .controller(new Owner(Controller.REPLICA_SET, name + "-1"))
              .nodeName(home)
              .status(home.isEmpty() ? PodStatus.PENDING : PodStatus.of(PodStatus.Phase.RUNNING))
              .build());
    }
    return controller;
  }

  private Cluster cluster() {
    return Cluster.of(nodes, pods, objects.toArray(ClusterObject[]::new));
  }

  private CapacityReport report() {
    return new CapacityReporter(CHECKER).report(cluster());
  }

  private ListAssert<Tuple> assertRisks(Risk.Kind kind) {
    return assertThat(
        report().risks(kind).stream()
            .map(risk -> tuple(risk.subject().owner().name(), risk.pods(), risk.severe()))
            .toList());
  }

  @Test
  void roomIsStrandedAsFarAsThePoolsPodsAreTooLargeForIt() {
    node("a", "p", "x", 4);
    node("b", "p", "y", 4);
    node("c", "p", "y", 8);
    node("other", "q", "y", 1);
    deployment("large", 3, "a");
    deployment("small", 1, "b", "b", "c");

    CapacityReport report = report();
    Area pool = report.pools().get(0);

    assertThat(pool.pool()).isEqualTo("p");
    assertThat(pool.requested().get("cpu")).isEqualTo(6000);
    assertThat(pool.free().get("cpu")).isEqualTo(10_000);
    // One pod in four is too large for the 1 CPU of a and the 2 of b.
    assertThat(pool.stranded().get("cpu")).isEqualTo(750);
    assertThat(pool.largestPod().get("cpu")).isEqualTo(7000);
    assertThat(report.zones())
        .map(zone -> tuple(zone.zone(), zone.nodes()))
        .containsExactly(tuple("x", 1), tuple("y", 3));
    assertThat(report.total().free().get("cpu")).isEqualTo(11_000);
  }

  @Test
  void nothingIsFreeOnNodesThatTakeNoPods() {
    node("open", "p", "x", 2);
    Node large =
        nodes.get(0).toBuilder().allocatable("cpu", "64", "memory", "64Gi", "pods", "110").build();
    nodes.add(large.named("cordoned").toBuilder().unschedulable(true).build());
    nodes.add(large.named("failed").toBuilder().ready(false).build());
    nodes.add(large.named("leaving").toBuilder().terminating(true).build());
    nodes.add(large.named("virtual").toBuilder().label("type", "virtual-kubelet").build());
    nodes.add(
        large.named("master").toBuilder()
            .taint(Taint.noSchedule("node-role.kubernetes.io/control-plane", ""))
            .build());

    Area total = report().total();

    assertThat(tuple(total.nodes(), total.closedNodes())).isEqualTo(tuple(3, 2));
    assertThat(total.free().get("cpu")).isEqualTo(2000);
    assertThat(total.largestPod().get("cpu")).isEqualTo(2000);
  }

  @Test
  void pendingPodsTakeTheirRoomOrAreARisk() {
    node("a", "p", "x", 5);
    deployment("web", 2, "a", "", "", "");

    assertThat(report().pending()).isEqualTo(new Pending(1, 0, 2));
    assertThat(report().total().free().get("cpu")).isEqualTo(1000);
    assertRisks(Risk.Kind.PENDING).containsExactly(tuple("web", 2, true));
  }

  @Test
  void aBudgetBlocksDrainsIfItAllowsNothingOrOverlapsAnother() {
    node("a", "p", "x", 64);
    for (String name : List.of("shut", "open", "twice")) {
      deployment(name, 1, "a", "a");
      objects.add(
          new DisruptionBudget(
              "default", name, LabelSelector.of("app", name), name.equals("shut") ? 0 : 1));
    }
    objects.add(new DisruptionBudget("default", "again", LabelSelector.of("app", "twice"), 1));
    objects.add(new DisruptionBudget("default", "idle", LabelSelector.of("app", "none"), 0));

    assertRisks(Risk.Kind.BLOCKED_DRAIN)
        .containsExactly(tuple("again", 2, true), tuple("shut", 2, true), tuple("twice", 2, true));
  }

  @Test
  void aLossIsSevereIfNoPodFindsAnotherNode() {
    node("a", "p", "x", 16);
    node("b", "p", "x", 16);
    node("c", "p", "y", 4);
    deployment("spread", 1, "a", "c");
    deployment("zonal", 5, "a", "b");
    deployment("huddled", 1, "a", "a");

    assertRisks(Risk.Kind.ZONE_LOSS)
        .containsExactly(tuple("zonal", 2, true), tuple("huddled", 2, false));
    assertRisks(Risk.Kind.HOST_LOSS).containsExactly(tuple("huddled", 2, false));
    assertThat(report().zoneLosses())
        .containsExactly(new ZoneLoss("x", 5, 2), new ZoneLoss("y", 1, 0));
  }

  @ParameterizedTest
  @CsvSource({"4, 0", "5, 1", "1000, 996"})
  void anAutoscalerIsShortOfWhatDoesNotFit(int maximum, int lacking) {
    node("a", "p", "x", 8);
    Owner web = deployment("web", 2, "a", "").id();
    objects.add(new PodAutoscaler("default", new Owner(PodAutoscaler.HPA, "web"), web, 1, maximum));

    assertThat(report().risks(Risk.Kind.HPA_MAX).stream().mapToInt(Risk::pods).sum())
        .isEqualTo(lacking);
  }

  @Test
  void aRolloutWithoutRoomStallsUnlessOldPodsMayGoFirst() {
    node("a", "p", "x", 17);
    deployment("few", 2, "a", "a");
    deployment("many", 2, "a", "a", "a", "a");
    deployment("tiny", 1, "a", "a");
    objects.add(
        deployment("swapped", 2, "a")
            .withStrategy(UpdateStrategy.rolling(Share.NONE, Share.of(1))));

    assertRisks(Risk.Kind.NO_SURGE).containsExactly(tuple("few", 1, true), tuple("many", 1, false));
  }

  @Test
  void theSavingsOfASmallClusterAreThoseOfAWholeConsolidation() {
    List.of("a", "b", "c").forEach(name -> node(name, "p", "x", 8));
    deployment("web", 2, "a", "b", "c");
    ScaleDownRequest rules =
        ScaleDownRequest.builder()
            .groups(
                List.of(
                    NodeGroup.builder("p", nodes.get(0))
                        .members(LabelSelector.of("pool", "p"))
                        .pricePerHour(0.1)
                        .build()))
            .build();

    Savings savings =
        new CapacityReporter(CHECKER).report(cluster(), rules).savings().orElseThrow();

    assertThat(
            tuple(
                savings.costPerHour(),
                savings.perHour(),
                savings.atLeast(),
                savings.removedNodes()))
        .isEqualTo(tuple(0.3, 0.2, false, 2));
    assertThat(report().savings()).isEmpty();
  }

  @Test
  void aRiskIsNewIfItWasAbsentOrMilder() {
    node("a", "p", "x", 4);
    node("b", "p", "x", 4);
    deployment("web", 3, "a");
    CapacityReport before = report();
    deployment("filler", 2, "b");

    assertThat(report().risksBeyond(before))
        .filteredOn(risk -> risk.subject().owner().name().equals("web"))
        .map(Risk::kind)
        .containsExactly(Risk.Kind.HOST_LOSS, Risk.Kind.NO_SURGE);
    assertThat(before.risksBeyond(report())).isEmpty();
  }

  /** The counts stop early, and the outages skip their reasons and most hosts. */
  @Property(tries = 150, seed = "20")
  void theShortcutsAgreeWithTheLongWay(@ForAll long seed) {
    Cluster random = new RandomCluster(seed).cluster();
    Cluster cluster =
        new Cluster(
            random.nodes(),
            random.pods().stream().filter(pod -> !pod.isPending()).toList(),
            random.objects(),
            List.of());
    ClusterSnapshot snapshot = Headroom.of(cluster).snapshot();
    CapacityReport report = new CapacityReporter(CHECKER).report(cluster);

    Map<WorkloadId, Pod> models = new HashMap<>();
    new RunningWorkloads(cluster)
        .all().stream()
            .filter(RunningWorkload::canGrow)
            .forEach(each -> models.put(each.id, each.model()));
    for (Room room : report.workloads()) {
      int whole =
          new NaiveReference(CHECKER)
              .replicas(snapshot, models.get(room.workload()), room.room() + 1)
              .count();
      assertThat(whole).as("%s", room).isEqualTo(room.room() + (room.atLeast() ? 1 : 0));
    }
    Set<WorkloadId> down = new HashSet<>();
    for (Node node : cluster.nodes()) {
      OutageReport outage =
          new OutageSimulator(CHECKER).lose(snapshot, node.name(), LabelSelector.of(node.labels()));
      OutageGate.DEFAULT.judge(snapshot, outage).impacts().get(0).workloads().stream()
          .filter(
              each ->
                  each.hasNoneLeft()
                      && Findings.isLasting(each.workload())
                      && outage.scenarios().get(0).lostNodes().size() == 1)
          .forEach(each -> down.add(each.workload()));
    }
    assertThat(report.risks(Risk.Kind.HOST_LOSS)).map(Risk::subject).containsAll(down);
    if (!report.zoneLosses().isEmpty()) {
      assertThat(report.zoneLosses())
          .map(ZoneLoss::unschedulable)
          .isEqualTo(
              new OutageSimulator(CHECKER)
                  .each(snapshot, Labels.ZONE).scenarios().stream()
                      .map(each -> each.stranded().size())
                      .toList());
    }
  }
}
