package dev.headroom.estimator.consolidation.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.Workers;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.cheapest.CheapestPacking;
import dev.headroom.estimator.scaleup.internal.plan.FirstFitSearch;
import dev.headroom.estimator.scaleup.internal.plan.PlanReport;
import dev.headroom.estimator.scaleup.internal.plan.PodsToPlan;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.snapshot.Fork;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans cheaper nodes for the pods of one batch, and turns such a plan into a step. */
final class BatchPlanner {
  /** A batch is a small part of the cluster, and gets a like part of a plan's usual search. */
  private static final double EFFORT = 0.15;

  /** Stands in for a cordon, which would keep the planner from modelling new nodes on the node. */
  private static final Taint CLOSED = Taint.noSchedule("headroom.dev/consolidating", "");

  private final Simulation simulation;
  private final NodeLedger nodes;
  private final Market market;
  private final StepSequence sequence;
  private final Object2IntOpenHashMap<String> bought = new Object2IntOpenHashMap<>();
  private long effort;

  BatchPlanner(
      Simulation simulation, NodeLedger nodes, Market market, StepSequence sequence, long effort) {
    this.simulation = simulation;
    this.nodes = nodes;
    this.market = market;
    this.sequence = sequence;
    this.effort = effort;
  }

  /** Returns how many more pods may be planned for. */
  long effortLeft() {
    return effort;
  }

  boolean saves(ScaleUpPlan plan, List<DrainCandidate> batch) {
    return plan.placements().size() == podsOn(batch) && savings(plan, batch).signum() > 0;
  }

  BigDecimal savings(ScaleUpPlan plan, List<DrainCandidate> batch) {
    // Every offer has a price, so the cost is absent only where there is no offer.
    return cost(batch).subtract(BigDecimal.valueOf(plan.costPerHour().orElse(0)));
  }

  BigDecimal cost(List<DrainCandidate> batch) {
    return nodes.cost(batch.stream().map(DrainCandidate::name));
  }

  /** Returns the node of each pod, by its id. */
  static Map<String, DrainCandidate> sources(List<DrainCandidate> batch) {
    Map<String, DrainCandidate> sources = new HashMap<>();
    batch.forEach(node -> node.pods().forEach(pod -> sources.put(pod.id(), node)));
    return sources;
  }

  /** Adds a plan to the steps, or says what is in its way. */
  Optional<Blocked> carryOut(ScaleUpPlan plan, List<DrainCandidate> batch) {
    Object2IntOpenHashMap<String> numbers = bought.clone();
    Map<String, NewNode> added = new LinkedHashMap<>();
    for (NewNode node : plan.newNodes()) {
      added.put(node.node().name(), market.buy(node.group(), numbers));
    }
    List<Placement> moves = moves(plan, sources(batch), added);
    List<String> remove = batch.stream().map(DrainCandidate::name).toList();
    Optional<Blocked> blocked =
        sequence.add(
            new Step(
                List.copyOf(added.values()), moves, remove, savings(plan, batch).doubleValue()),
            Set.copyOf(remove));
    if (blocked.isEmpty()) {
      bought.putAll(numbers);
    }
    return blocked;
  }

  /** The batch stays in the cluster, where it counts for spread and against the limits. */
  ScaleUpPlan plan(List<DrainCandidate> batch) {
    double price = cost(batch).doubleValue();
    effort -= podsOn(batch);
    try (Fork unused = simulation.snapshot().openFork()) {
      List<Pod> pods = new ArrayList<>();
      for (DrainCandidate each : batch) {
        each.pods().forEach(pod -> pods.add(nodes.original(pod).replacement()));
        Evictions.evict(simulation, each.slot(), pod -> !PodLifecycle.staysBehind(pod));
        Node node = simulation.at(each.slot()).node();
        // Having no room for pods keeps out even the pods that tolerate every taint.
        simulation
            .snapshot()
            .updateNode(
                node.toBuilder()
                    .taint(CLOSED)
                    .allocatable(node.allocatable().with(Resources.PODS, 0))
                    .build());
      }
      List<NodeGroup> groups =
          market.shortlist().stream()
              .filter(offer -> offer.price() < price)
              .map(GrowableGroup::group)
              .toList();
      return cheapest(market.requestFor(groups).pods(pods).build());
    }
  }

  /** Plans as {@link ScaleUpPlanner} does, but for the lower bounds, which take as long again. */
  private ScaleUpPlan cheapest(ScaleUpRequest request) {
    try (Simulation own =
        new Simulation(simulation.snapshot(), simulation.checker(), simulation.deadline())) {
      NodeSupply supply = new NodeSupply(own, request);
      PodsToPlan toPlan = new PodsToPlan(supply, request);
      FirstFitSearch search =
          new FirstFitSearch(supply, FirstFitSearch.USUAL_CHAIN, new Workers(null));
      return PlanReport.withoutBounds(
          CheapestPacking.improve(CheapestPacking.start(search, toPlan.all(), List.of()), EFFORT),
          toPlan);
    }
  }

  static int podsOn(List<DrainCandidate> batch) {
    return batch.stream().mapToInt(node -> node.pods().size()).sum();
  }

  /** Like pods swap their places, so that as many as can stay in their zones. */
  private List<Placement> moves(
      ScaleUpPlan plan, Map<String, DrainCandidate> sources, Map<String, NewNode> added) {
    Map<String, Node> targets = new HashMap<>();
    for (Placement placement : plan.placements()) {
      NewNode own = added.get(placement.node());
      targets.put(
          placement.pod().id(),
          own == null
              ? requireNonNull(simulation.state().node(placement.node())).node()
              : own.node());
    }
    List<Placement> moves = new ArrayList<>();
    List<Pod> pods = plan.placements().stream().map(Placement::pod).toList();
    for (PodGroup alike : simulation.group(pods, List.of())) {
      Map<String, Deque<Node>> places = new LinkedHashMap<>();
      for (Pod pod : alike.pods()) {
        Node target = requireNonNull(targets.get(pod.id()));
        places.computeIfAbsent(zoneOf(target), unused -> new ArrayDeque<>()).add(target);
      }
      Deque<Pod> crossing = new ArrayDeque<>();
      for (Pod pod : alike.pods()) {
        Node source = simulation.at(requireNonNull(sources.get(pod.id())).slot()).node();
        Deque<Node> near = places.get(zoneOf(source));
        if (near == null || near.isEmpty()) {
          crossing.add(pod);
        } else {
          moves.add(new Placement(nodes.original(pod), near.remove().name()));
        }
      }
      places.values().stream()
          .flatMap(Deque::stream)
          .forEachOrdered(
              far -> moves.add(new Placement(nodes.original(crossing.remove()), far.name())));
    }
    return moves;
  }

  private static String zoneOf(Node node) {
    return node.labels().getOrDefault(Labels.ZONE, "");
  }
}
