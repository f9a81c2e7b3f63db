package dev.headroom.estimator.consolidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Questions;
import dev.headroom.estimator.RandomScheduling;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Holdback;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.testkit.PlanReplay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

class ConsolidationPropertyTest {
  private static final String GROUP = "group";
  private static final LabelSelector WEB = LabelSelector.of("app", "web");
  private static final List<Double> PRICES = List.of(0.0, 0.1, 0.2, 0.3, 0.5, 1.0, 1.0, 4.0);

  /** A random cluster whose nodes are in random groups, and what a plan for it must respect. */
  private static final class Case {
    final List<NodeGroup> groups = new ArrayList<>();
    final NodePool pool;
    final Cluster cluster;
    final DisruptionBudget budget;
    final PredicateChecker checker;
    final List<Pod> pending;
    final boolean refills;
    final int maxMoves;
    final int maxNodes;

    Case(RandomCluster random) {
      NodePool.Budget atOnce =
          new NodePool.Budget(random.between(1, 3), false, List.of(), "", Duration.ZERO);
      pool =
          new NodePool(
              "pool",
              Resources.NONE.with(NodePool.NODES, random.between(2, 12)),
              new NodePool.Disruption(
                  NodePool.ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED,
                  Duration.ZERO,
                  List.of(atOnce)));
      for (int i = random.between(1, 6); i > 0; i--) {
        boolean pooled = random.chance(0.2);
        Node.Builder template = random.node().toBuilder().label(GROUP, "g" + i);
        int least = random.chance(0.2) ? 1 : 0;
        groups.add(
            NodeGroup.builder(
                    "g" + i, (pooled ? template.label(NodePool.LABEL, "pool") : template).build())
                .members(LabelSelector.of(GROUP, "g" + i))
                .pool(pooled ? pool : null)
                .minSize(least)
                .maxSize(random.chance(0.3) ? least + random.between(0, 4) : Integer.MAX_VALUE)
                .pricePerHour(random.chance(0.1) ? null : random.pick(PRICES))
                .build());
      }
      budget =
          new DisruptionBudget(
              "default", "web", WEB, random.chance(0.1) ? 0 : random.between(1, 4));
      checker = TestCheckers.pick(random);
      cluster = random.chance(0.3) ? unfiltered(random) : scheduled(random);
      pending = random.chance(0.3) ? List.of(random.pod()) : List.of();
      refills = random.chance(0.8);
      maxMoves = random.chance(0.2) ? random.between(0, 8) : Integer.MAX_VALUE;
      maxNodes = random.chance(0.2) ? cluster.nodes().size() : Integer.MAX_VALUE;
    }

    /** Its nodes are unlike their groups' templates, and its pods need not pass the filters. */
    private Cluster unfiltered(RandomCluster random) {
      Cluster plain = new RandomScheduling(random).measured(random.cluster(random.between(1, 10)));
      List<Node> nodes = new ArrayList<>();
      for (Node node : plain.nodes()) {
        Node.Builder member = node.toBuilder();
        random
            .pick(groups)
            .template()
            .labels()
            .only(Set.of(GROUP, NodePool.LABEL)::contains)
            .forEach(member::label);
        nodes.add(member.build());
      }
      return new Cluster(
          nodes, plain.pods(), plain.objects().toBuilder().add(budget).build(), List.of());
    }

    private Cluster scheduled(RandomCluster random) {
      List<Node> nodes = new ArrayList<>();
      for (int i = random.chance(0.05) ? 40 : random.between(1, 10); i > 0; i--) {
        nodes.add(random.pick(groups).template().named("node-" + i));
      }
      ClusterObjects objects =
          random.objects().toBuilder()
              .add(budget)
              .addAll(random.daemons().stream().map(DaemonSet::new).toList())
              .build();
      ClusterSnapshot filling =
          BasicClusterSnapshot.of(new Cluster(nodes, List.of(), objects, List.of()));
      List<Pod> pods = new ArrayList<>();
      for (Pod pod : random.pendingPods()) {
        List<Node> open =
            nodes.stream()
                .filter(node -> checker.check(filling, pod, node.name()).isEmpty())
                .toList();
        if (!open.isEmpty()) {
          Pod bound = pod.toBuilder().nodeName(random.pick(open).name()).build();
          filling.forceAddPod(bound, bound.nodeName());
          pods.add(bound);
        }
      }
      return new Cluster(nodes, pods, objects, List.of());
    }

    ConsolidationRequest request() {
      return ConsolidationRequest.of(
              ScaleDownRequest.builder()
                  .groups(groups)
                  .pendingPods(pending)
                  .refillBudgets(refills)
                  .build())
          .withMaxMoves(maxMoves)
          .withClusterLimits(new ClusterLimits(maxNodes, Resources.NONE));
    }

    double cost(ClusterSnapshot snapshot) {
      return groups.stream()
          .mapToDouble(
              group ->
                  count(snapshot, group::contains)
                      * Objects.requireNonNullElse(group.pricePerHour(), 0.0))
          .sum();
    }
  }

  private static long count(ClusterSnapshot snapshot, Predicate<Node> test) {
    return snapshot.nodes().stream().map(NodeInfo::node).filter(test).count();
  }

  @Property(seed = "1", tries = 500)
  void everyStepReplaysSavesAndKeepsTheRules(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Case given = new Case(random);
    ClusterSnapshot delta = DeltaClusterSnapshot.of(given.cluster);
    ClusterSnapshot basic = BasicClusterSnapshot.of(given.cluster);
    Limits limits =
        random.chance(0.15) ? Questions.timeFor(random.between(3, 200)) : Limits.DEFAULT;
    List<Pod> fitNow =
        given.pending.stream()
            .filter(pod -> given.checker.findNode(basic, pod).isPresent())
            .toList();

    ConsolidationPlan plan =
        new ConsolidationPlanner(given.checker, limits).plan(delta, given.request());

    Pod probe = random.pod();
    assertThat(Questions.stateOf(delta, probe)).isEqualTo(Questions.stateOf(basic, probe));
    assertThat(plan.costPerHourBefore().orElse(0)).isCloseTo(given.cost(basic), within(1e-9));

    for (Step step : plan.steps()) {
      double before = given.cost(basic);
      replay(step, basic, given);
      assertThat(step.savingsPerHour())
          .isPositive()
          .isCloseTo(before - given.cost(basic), within(1e-9));
      assertThat(fitNow).allMatch(pod -> given.checker.findNode(basic, pod).isPresent());
    }
    assertThat(plan.costPerHour().orElse(0))
        .isCloseTo(given.cost(basic), within(1e-9))
        .isGreaterThanOrEqualTo(plan.costLowerBound().orElse(0));
    assertThat(plan.holdbacks())
        .flatMap(Holdback::nodes)
        .containsExactlyInAnyOrderElementsOf(basic.nodes().stream().map(NodeInfo::name).toList());
    assertThat(plan.unpriced()).allMatch(node -> basic.node(node).isPresent());
    assertThat(plan.moves()).isLessThanOrEqualTo(given.maxMoves);
    if (!given.refills || given.budget.disruptionsAllowed() == 0) {
      assertThat(plan.steps())
          .flatMap(Step::moves)
          .map(Placement::pod)
          .filteredOn(pod -> pod.namespace().equals("default") && WEB.matches(pod.labels()))
          .hasSizeLessThanOrEqualTo(given.budget.disruptionsAllowed());
    }
    Statistics.label("buys")
        .collect(plan.steps().stream().anyMatch(step -> !step.add().isEmpty()))
        .coverage(share -> share.check(true).percentage(percent -> percent > 5));
  }

  private static void replay(Step step, ClusterSnapshot snapshot, Case given) {
    if (!step.add().isEmpty()) {
      assertThat(snapshot.nodeCount() + step.add().size()).isLessThanOrEqualTo(given.maxNodes);
    }
    long pooled = step.add().stream().filter(added -> added.group().pool() != null).count();
    if (pooled > 0) {
      assertThat(count(snapshot, given.pool::contains) + pooled)
          .isLessThanOrEqualTo(given.pool.limits().get(NodePool.NODES));
    }
    List<Node> going =
        step.remove().stream().map(name -> snapshot.node(name).orElseThrow().node()).toList();
    assertThat(going)
        .filteredOn(given.pool::contains)
        .hasSizeLessThanOrEqualTo(given.pool.disruption().budgets().get(0).nodes());
    PlanReplay.on(snapshot, given.checker).assertReplays(step);
    assertThat(given.groups)
        .filteredOn(group -> going.stream().anyMatch(group::contains))
        .allMatch(group -> count(snapshot, group::contains) >= group.minSize());
  }

  /** A node, present or to be had, in the search for the best fleet. */
  private record Machine(long cpu, long memory, String disk, double price) {
    static Machine random(RandomCluster random) {
      return new Machine(
          random.between(2, 8),
          random.between(2, 8),
          random.pick(List.of("ssd", "hdd")),
          random.pick(PRICES));
    }

    Node.Builder node(String name) {
      return Node.builder(name)
          .label("disk", disk)
          .allocatable("cpu", "" + cpu, "memory", "" + memory);
    }

    boolean holds(List<Pod> pods) {
      Resources sum =
          pods.stream().map(pod -> pod.spec().requests()).reduce(Resources.NONE, Resources::plus);
      return sum.get("cpu") <= 1000 * cpu
          && sum.get("memory") <= memory
          && pods.stream().allMatch(pod -> pod.spec().selects(node("any").build()));
    }
  }

  @Property(seed = "2", tries = 300)
  void noFleetCostsLessThanTheBound(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    List<NodeGroup> groups = new ArrayList<>();
    List<Machine> machines = new ArrayList<>();
    List<Node> nodes = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    for (int i = random.between(1, 3); i > 0; i--) {
      Machine offered = Machine.random(random);
      int most = random.chance(0.5) ? random.between(0, 2) : Integer.MAX_VALUE;
      groups.add(
          NodeGroup.builder("g" + i, offered.node("template").build())
              .members(LabelSelector.of(GROUP, "g" + i))
              .maxSize(most)
              .pricePerHour(offered.price)
              .build());
      machines.addAll(Collections.nCopies(Math.min(most, 6), offered));
      // A present node may be a better buy than its group's template.
      Machine other = Machine.random(random);
      Machine present = new Machine(other.cpu, other.memory, other.disk, offered.price);
      machines.add(present);
      nodes.add(present.node("n" + i).label(GROUP, "g" + i).build());
      List<Pod> own = new ArrayList<>();
      for (int p = 0; p < 2; p++) {
        Pod.Builder pod =
            Pod.builder("p" + i + "-" + p)
                .nodeName("n" + i)
                .controller(new Owner("ReplicaSet", "any"))
                .requests("cpu", "" + random.between(1, 3), "memory", "" + random.between(1, 3));
        own.add(
            (random.chance(0.4)
                    ? pod.editSpec(spec -> spec.onNodesWith("disk", present.disk))
                    : pod)
                .build());
      }
      pods.addAll(present.holds(own) ? own : List.of());
    }

    ConsolidationPlan plan =
        new ConsolidationPlanner(PredicateChecker.standard())
            .plan(
                DeltaClusterSnapshot.of(Cluster.of(nodes, pods)),
                ConsolidationRequest.of(ScaleDownRequest.builder().groups(groups).build()));

    double best = cheapest(pods, machines);
    assertThat(plan.costLowerBound().orElseThrow()).isLessThanOrEqualTo(best + 1e-9);
    assertThat(plan.costPerHour().orElseThrow()).isGreaterThanOrEqualTo(best - 1e-9);
    Statistics.label("the plan is the best")
        .collect(plan.costPerHour().orElseThrow() < best + 1e-9)
        .coverage(share -> share.check(true).percentage(percent -> percent > 70));
  }

  /** Tries every subset of the pods on every machine. */
  private static double cheapest(List<Pod> pods, List<Machine> machines) {
    double[] costs = new double[1 << pods.size()];
    Arrays.fill(costs, 1, costs.length, Double.POSITIVE_INFINITY);
    for (Machine machine : machines) {
      double[] without = costs.clone();
      for (int taken = 1; taken < costs.length; taken++) {
        if (machine.holds(
            BitSet.valueOf(new long[] {taken}).stream().mapToObj(pods::get).toList())) {
          for (int placed = 0; placed < costs.length; placed++) {
            costs[placed | taken] =
                Math.min(costs[placed | taken], without[placed] + machine.price);
          }
        }
      }
    }
    return costs[costs.length - 1];
  }
}
