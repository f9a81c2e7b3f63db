package dev.headroom.solver;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.GangMember;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.gangs.GangEstimate;
import dev.headroom.estimator.gangs.GangEstimator;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.testkit.PlanReplay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;

/** Gangs in every question. It is here because only this module has all three packings. */
class GangPlansTest {
  private static final String RACK = "rack";
  private static final PredicateChecker CHECKER = PredicateChecker.standard();
  private static final List<PackingMode> PACKINGS =
      List.of(
          PackingMode.firstFit(),
          PackingMode.tight(new ColumnGeneration()),
          PackingMode.scheduler());

  private static Node node(String name, int cpu, @Nullable String rack) {
    Node.Builder node =
        Node.builder(name).label(Labels.HOSTNAME, name).allocatable("cpu", "" + cpu, "pods", "20");
    return (rack == null ? node : node.label(RACK, rack)).build();
  }

  private static List<Node> nodes(Random random, int most) {
    return IntStream.range(0, random.nextInt(1, most + 1))
        .mapToObj(
            i ->
                node(
                    "n" + i,
                    random.nextInt(2, 9),
                    random.nextInt(8) == 0 ? null : "r" + random.nextInt(3)))
        .toList();
  }

  private static Pod pod(String name, int cpu) {
    return Pod.builder(name).requests("cpu", "" + cpu).controller(new Owner("Job", "j")).build();
  }

  private static long cpu(Pod pod) {
    return pod.spec().requests().get("cpu");
  }

  private static String key(Random random) {
    return List.of("", RACK, RACK, Labels.HOSTNAME).get(random.nextInt(4));
  }

  /** Returns a gang of up to five pods of up to two sizes, whose minimum is often all of them. */
  private static List<Pod> gang(Random random, String name) {
    int size = random.nextInt(1, 6);
    int minimum = random.nextBoolean() ? size : random.nextInt(1, size + 2);
    GangMember member = GangMember.of(name, minimum).within(key(random));
    int[] cpus = {random.nextInt(1, 5), random.nextInt(1, 5)};
    int priority = random.nextInt(3);
    return IntStream.range(0, size)
        .mapToObj(i -> member.enrol(pod(name + "-" + i, cpus[random.nextInt(2)])))
        .map(pod -> pod.toBuilder().editSpec(spec -> spec.priority(priority)).build())
        .toList();
  }

  private static List<Pod> pending(Random random) {
    List<Pod> pods = new ArrayList<>();
    IntStream.range(0, random.nextInt(1, 5)).forEach(i -> pods.addAll(gang(random, "g" + i)));
    for (int i = random.nextInt(5); i > 0; i--) {
      Pod.Builder single = pod("single-" + i, random.nextInt(1, 4)).toBuilder();
      pods.add(single.editSpec(spec -> spec.priority(random.nextInt(3))).build());
    }
    if (random.nextInt(3) == 0) {
      // Spread makes a packing replay, and a gang's pods depend on the order.
      SpreadConstraint spread = SpreadConstraint.of(2, RACK, LabelSelector.EVERYTHING);
      pods.replaceAll(
          pod ->
              pod.name().startsWith("g0")
                  ? pod.toBuilder().editSpec(spec -> spec.spread(spread)).build()
                  : pod);
    }
    Collections.shuffle(pods, random);
    return pods;
  }

  private static List<NodeGroup> groups(Random random) {
    return IntStream.range(0, random.nextInt(1, 4))
        .mapToObj(
            i ->
                NodeGroup.builder(
                        "group" + i, node("t" + i, random.nextInt(3, 10), "r" + random.nextInt(4)))
                    .members(LabelSelector.NOTHING)
                    .maxSize(random.nextInt(5))
                    .build())
        .toList();
  }

  /** Returns the most pods that any assignment puts on some nodes. */
  private static int most(List<Pod> pods, long[] free) {
    if (pods.isEmpty()) {
      return 0;
    }
    List<Pod> rest = pods.subList(1, pods.size());
    int best = most(rest, free);
    for (int node = 0; node < free.length; node++) {
      free[node] -= cpu(pods.get(0));
      best = free[node] < 0 ? best : Math.max(best, 1 + most(rest, free));
      free[node] += cpu(pods.get(0));
    }
    return best;
  }

  private static Collection<List<Node>> domains(List<Node> nodes, String key) {
    return nodes.stream()
        .filter(node -> key.isEmpty() || node.labels().containsKey(key))
        .collect(Collectors.groupingBy(node -> node.labels().getOrDefault(key, "")))
        .values();
  }

  private static long[] free(List<Node> nodes) {
    return nodes.stream().mapToLong(node -> node.allocatable().get("cpu")).toArray();
  }

  @Property(seed = "1", tries = 1500)
  void aGangIsPlacedExactlyIfSomeAssignmentReachesItsMinimum(@ForAll long seed) {
    Random random = new Random(seed);
    List<Node> nodes = nodes(random, 4);
    List<Pod> gang = gang(random, "g");
    GangMember member = requireNonNull(GangMember.of(gang.get(0)));
    int most =
        domains(nodes, member.role().topologyKey()).stream()
            .mapToInt(domain -> most(gang, free(domain)))
            .max()
            .orElse(0);

    ScaleUpPlan plan = Headroom.of(Cluster.of(nodes, List.of())).scaleUp(gang, List.of());

    assertThat(!plan.placements().isEmpty()).isEqualTo(most >= member.minimum());
    assertThat(plan.isComplete()).isEqualTo(most == gang.size() && most >= member.minimum());
  }

  @Property(seed = "1", tries = 500)
  void theCountOfLikeGangsIsTheSumOverDomains(@ForAll long seed) {
    Random random = new Random(seed);
    List<Node> nodes = nodes(random, 12);
    int size = random.nextInt(2, 6);
    int cpu = random.nextInt(1, 4);
    String key = key(random);
    boolean exclusive = !key.isEmpty() && random.nextBoolean();
    GangMember member =
        new GangMember(
            new Owner("JobSet", "j"), 0, size, size, new GangMember.Role("", 0, key, exclusive));
    Workload jobs = Workload.of(member.enrol(pod("j", cpu)), 3 * size);
    long expected =
        domains(nodes, key).stream()
            .mapToLong(
                domain -> Arrays.stream(free(domain)).map(all -> all / 1000 / cpu).sum() / size)
            .map(gangs -> exclusive ? Math.min(1, gangs) : gangs)
            .sum();
    Headroom headroom = Headroom.of(Cluster.of(nodes, List.of()));

    GangEstimate gangs =
        new GangEstimator(CHECKER, Limits.DEFAULT).count(headroom.snapshot(), List.of(jobs)).get(0);

    assertThat(gangs.placed()).hasSize((int) expected);
    assertThat(gangs.wanted()).isEqualTo(3);
    assertThat(headroom.fit(jobs.template()).replicas()).isEqualTo(expected * size);
    assertThat(headroom.fitTogether(List.of(jobs)).sets()).isEqualTo(expected / 3);
    assertThat(headroom.deploy(List.of(jobs), Limits.DEFAULT, null).placements())
        .hasSize((int) Math.min(3, expected) * size);
  }

  private static ScaleUpPlan plan(
      Cluster cluster, List<Pod> pods, List<NodeGroup> groups, PackingMode packing) {
    return ScaleUpPlanner.builder(CHECKER)
        .packing(packing)
        .build()
        .plan(
            DeltaClusterSnapshot.of(cluster),
            ScaleUpRequest.builder().pods(pods).groups(groups).build());
  }

  /** Replays placements, and checks each gang that they touch. */
  private static void replay(ClusterSnapshot snapshot, List<Placement> placements) {
    PlanReplay.on(snapshot, CHECKER).assertReplays(placements);
    for (Placement each : placements) {
      GangMember member = GangMember.of(each.pod());
      if (member != null) {
        List<Node> hosts = new ArrayList<>();
        for (NodeInfo node : snapshot.nodes()) {
          node.pods().stream()
              .filter(pod -> member.equals(GangMember.of(pod)))
              .forEach(pod -> hosts.add(node.node()));
        }
        assertThat(hosts).hasSizeGreaterThanOrEqualTo(member.minimum());
        assertThat(domains(hosts, member.role().topologyKey())).containsExactly(hosts);
      }
    }
  }

  @Property(seed = "1", tries = 250)
  void everyPackingReplaysWithWholeGangs(@ForAll long seed) {
    Random random = new Random(seed);
    Cluster cluster = Cluster.of(nodes(random, 3), List.of());
    List<Pod> pods = pending(random);
    List<NodeGroup> groups = groups(random);
    for (PackingMode packing : PACKINGS) {
      ScaleUpPlan plan = plan(cluster, pods, groups, packing);

      ClusterSnapshot snapshot = BasicClusterSnapshot.of(cluster);
      plan.newNodes().forEach(node -> snapshot.addNode(node.node()));
      replay(snapshot, plan.placements());
      assertThat(
              Stream.concat(
                  plan.placements().stream().map(Placement::pod),
                  plan.unschedulable().stream().map(Unplaced::pod)))
          .containsExactlyInAnyOrderElementsOf(pods);
      assertThat(plan.unschedulable()).allMatch(left -> !left.reasons().isEmpty());
      assertThat(plan.groups()).allMatch(each -> each.newNodes() <= each.group().maxSize());
      assertThat(plan.lowerBound()).isLessThanOrEqualTo(plan.newNodes().size());
    }
  }

  @Property(seed = "1", tries = 100)
  void aGangThatCannotFitTakesNoRoomAndBuysNoNodes(@ForAll long seed) {
    Random random = new Random(seed);
    Cluster cluster = Cluster.of(nodes(random, 3), List.of());
    List<Pod> pods = pending(random);
    List<NodeGroup> groups = groups(random);
    Pod vast = GangMember.of("vast", 150).within(key(random)).enrol(pod("vast", 1));
    List<Pod> more = new ArrayList<>(Workload.of(vast, 150).pods());
    more.addAll(pods);
    for (PackingMode packing : PACKINGS) {
      ScaleUpPlan without = plan(cluster, pods, groups, packing);
      ScaleUpPlan with = plan(cluster, more, groups, packing);

      assertThat(with.placements()).hasSameSizeAs(without.placements());
      assertThat(with.newNodes()).hasSameSizeAs(without.newNodes());
    }
  }

  @Example
  void aGangThatCannotFitDoesNotSplitTheOtherPodsOverSmallerNodes() {
    aGangThatCannotFitTakesNoRoomAndBuysNoNodes(-4_159_823_942_077_838_462L);
  }

  /** Returns a cluster that runs as many of some gangs and pods as fit. */
  private static Cluster running(Random random) {
    List<Node> nodes = nodes(random, 8);
    List<Pod> pods =
        plan(Cluster.of(nodes, List.of()), pending(random), List.of(), PackingMode.scheduler())
            .placements()
            .stream()
            .map(
                each ->
                    each.pod().toBuilder()
                        .nodeName(each.node())
                        .status(PodStatus.of(PodStatus.Phase.RUNNING))
                        .build())
            .toList();
    return Cluster.of(nodes, pods);
  }

  @Property(seed = "1", tries = 400)
  void anOutageMovesAGangWholeAndWithinItsDomain(@ForAll long seed) {
    Cluster cluster = running(new Random(seed));
    for (OutageReport.Scenario scenario :
        Headroom.of(cluster).outages(Labels.HOSTNAME).scenarios()) {
      ClusterSnapshot snapshot = BasicClusterSnapshot.of(cluster);
      for (String lost : scenario.lostNodes()) {
        snapshot.addNode(snapshot.removeNode(lost).node());
      }
      replay(snapshot, scenario.moves());
    }
  }

  @Property(seed = "1", tries = 400)
  void aScaleDownMovesAGangWholeAndWithinItsDomain(@ForAll long seed) {
    Cluster cluster = running(new Random(seed));
    ClusterSnapshot snapshot = BasicClusterSnapshot.of(cluster);
    ScaleDownRequest request = ScaleDownRequest.builder().utilizationThreshold(1).build();
    for (ScaleDownPlan.Removal removal :
        new ScaleDownPlanner(CHECKER).plan(DeltaClusterSnapshot.of(cluster), request).removable()) {
      snapshot.addNode(snapshot.removeNode(removal.node()).node());
      replay(
          snapshot,
          removal.moves().stream()
              .map(m -> new Placement(m.pod().replacement(), m.node()))
              .toList());
      snapshot.removeNode(removal.node());
    }
  }
}
