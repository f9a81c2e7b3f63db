package dev.headroom.estimator.consolidation.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.internal.DrainCandidate;
import dev.headroom.estimator.scaleup.internal.plan.Simplex;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cost below which no fleet of the present nodes and the groups' runs the pods.
 *
 * <p>Take the pods that can use only some set of nodes: that set must supply what they ask for.
 * Give each such set a price for each resource. A pod is then <i>worth</i> its requests at the
 * prices of all the sets that confine it, and a node <i>earns</i> its room at the prices of all the
 * sets that it is in. No fleet costs less than the pods are worth, less what nodes earn beyond
 * their own price. That holds for any prices, so the linear program only has to find good ones.
 */
final class CostBound {
  private static final int MAX_SETS = 64;

  /** Beyond this many kinds of node in short supply, the program takes the dearer as plentiful. */
  private static final int MAX_SCARCE = 200;

  /** Nodes whose room agrees in all but so many of a double's last bits are one kind. */
  private static final int IGNORED_BITS = 44;

  /** The pods that the same slots refuse, whatever those hold. */
  private static final class Demand {
    final BitSet ruledOut;
    final List<Pod> pods = new ArrayList<>();
    final double[] total;

    Demand(BitSet ruledOut, int dimensions) {
      this.ruledOut = ruledOut;
      this.total = new double[dimensions];
    }
  }

  /** Like nodes, present or to be had; {@code sets} are those that they are in. */
  private static final class Kind {
    final BitSet sets;
    final double price;
    final double[] room;
    double count;

    Kind(BitSet sets, double price, int dimensions) {
      this.sets = sets;
      this.price = price;
      this.room = new double[dimensions];
    }
  }

  private final Simulation simulation;
  private final List<String> resources;
  private final Map<String, double[]> sizes = new HashMap<>();
  private final Map<Object, Kind> kinds = new LinkedHashMap<>();
  private final Map<String, Double> worths = new HashMap<>();

  /** Each as the slots outside it. */
  private final List<BitSet> sets = new ArrayList<>();

  private double total;

  CostBound(Simulation simulation, NodeLedger nodes, Market market) {
    this.simulation = simulation;
    List<NodeState> present = simulation.state().nodes();
    this.resources =
        Stream.concat(
                Stream.of(Resources.PODS),
                present.stream().flatMap(node -> node.requested().names().stream()))
            .distinct()
            .toList();
    try (Fork unused = simulation.snapshot().openFork()) {
      List<GrowableGroup> offers = market.offers();
      List<NodeState> fresh =
          offers.stream().map(each -> each.addNode(simulation, "-any")).toList();
      List<Demand> demands = demands(present);
      chooseSets(demands);
      present.forEach(node -> add(node, nodes.price(node.name()).orElse(0), 1));
      for (int i = 0; i < offers.size(); i++) {
        add(fresh.get(i), offers.get(i).price(), offers.get(i).group().maxSize());
      }
      settle(demands, prices(demands));
    }
  }

  /** Returns the bound. */
  double total() {
    return total;
  }

  /** Returns what the priced of some nodes cost beyond their pods' share of the bound. */
  double waste(List<DrainCandidate> nodes) {
    double waste = 0;
    for (DrainCandidate node : nodes) {
      if (node.price().isPresent()) {
        waste += node.price().getAsDouble();
        waste -= node.pods().stream().mapToDouble(pod -> worths.getOrDefault(pod.id(), 0.0)).sum();
      }
    }
    return waste;
  }

  private List<Demand> demands(List<NodeState> present) {
    Map<String, Integer> slots = new HashMap<>();
    List<Pod> replacements = new ArrayList<>();
    Map<String, Resources> held = new HashMap<>();
    for (NodeState node : present) {
      for (Pod pod : Evictions.movable(node)) {
        slots.put(pod.id(), node.slot());
        held.put(pod.id(), pod.spec().heldRequests());
        replacements.add(pod.replacement());
      }
    }
    Map<BitSet, Demand> demands = new LinkedHashMap<>();
    for (PodGroup alike : simulation.group(replacements, List.of())) {
      PodCheck check = simulation.prepare(alike.pods().get(0));
      Demand demand =
          demands.computeIfAbsent(
              check.ruledOut(simulation.state()), out -> new Demand(out, resources.size()));
      for (Pod pod : alike.pods()) {
        // A pod may stay on a node that would no longer take it, and so counts for nothing.
        if (!demand.ruledOut.get(requireNonNull(slots.get(pod.id())))) {
          double[] size = sizeOf(check, requireNonNull(held.get(pod.id())));
          sizes.put(pod.id(), size);
          demand.pods.add(pod);
          Arrays.setAll(demand.total, d -> demand.total[d] + size[d]);
        }
      }
    }
    return demands.values().stream().filter(demand -> !demand.pods.isEmpty()).toList();
  }

  /** Returns the least that a pod takes up, whether it stays or moves, as the filters see it. */
  private double[] sizeOf(PodCheck check, Resources held) {
    double[] size = new double[resources.size()];
    BulkCounting.Demand needs = check.demand();
    for (int i = 0; needs != null && i < needs.size(); i++) {
      String resource = needs.resource(i);
      if (resource.equals(Resources.PODS)) {
        size[0] = 1;
      } else if (resources.contains(resource)) {
        long least = Math.min(held.get(resource), check.pod().spec().heldRequests().get(resource));
        size[resources.indexOf(resource)] = (double) Math.min(least, needs.amount(i));
      }
    }
    return size;
  }

  /** Takes the unions of the sets that overlap, and then the sets of the most pods. */
  private void chooseSets(List<Demand> demands) {
    BitSet occupied = simulation.state().occupiedSlots();
    List<BitSet> unions = new ArrayList<>();
    for (Demand demand : demands) {
      BitSet own = without(occupied, demand.ruledOut);
      BitSet union = (BitSet) own.clone();
      unions.stream().filter(own::intersects).forEach(union::or);
      unions.removeIf(own::intersects);
      unions.add(union);
    }
    Stream.concat(
            unions.stream().sorted(Comparator.comparingInt(union -> -union.cardinality())),
            demands.stream()
                .sorted(Comparator.comparingInt(demand -> -demand.pods.size()))
                .map(demand -> without(occupied, demand.ruledOut)))
        .distinct()
        .limit(MAX_SETS)
        .forEach(set -> sets.add(without(occupied, set)));
  }

  private static BitSet without(BitSet all, BitSet some) {
    BitSet rest = (BitSet) all.clone();
    rest.andNot(some);
    return rest;
  }

  private BitSet setsWhere(Predicate<BitSet> outside) {
    BitSet found = new BitSet();
    IntStream.range(0, sets.size()).filter(i -> outside.test(sets.get(i))).forEach(found::set);
    return found;
  }

  private BitSet confining(Demand demand) {
    return setsWhere(outside -> without(outside, demand.ruledOut).isEmpty());
  }

  /** A node's room is what it has free and what its pods take, which may be more than it has. */
  private void add(NodeState node, double price, int count) {
    double[] room = new double[resources.size()];
    for (int d = 0; d < room.length; d++) {
      room[d] = (double) Math.max(0, simulation.state().free(resources.get(d)).on(node));
    }
    for (Pod pod : node.pods()) {
      if (!PodLifecycle.isDaemon(pod) && !pod.isMirror()) {
        Arrays.setAll(
            room, d -> room[d] + (d == 0 ? 1 : pod.spec().heldRequests().get(resources.get(d))));
      }
    }
    BitSet own = setsWhere(outside -> !outside.get(node.slot()));
    List<Long> rough =
        Arrays.stream(room)
            .mapToObj(each -> Double.doubleToLongBits(each) >> IGNORED_BITS)
            .toList();
    if (count > 0) {
      Kind kind =
          kinds.computeIfAbsent(
              List.of(own, price, rough), unused -> new Kind(own, price, room.length));
      Arrays.setAll(kind.room, d -> Math.max(kind.room[d], room[d]));
      kind.count += count;
    }
  }

  /**
   * Returns each set's price for each resource, in one array. The program's variables are what each
   * set's whole demand is worth, and then what each kind in short supply earns beyond its price.
   */
  private double[] prices(List<Demand> demands) {
    double[] wanted = new double[sets.size() * resources.size()];
    for (Demand demand : demands) {
      double[] own = spread(demand.total, confining(demand));
      Arrays.setAll(wanted, i -> wanted[i] + own[i]);
    }
    List<Kind> scarce =
        kinds.values().stream()
            .filter(kind -> kind.count < sizes.size())
            .sorted(Comparator.comparingDouble(kind -> kind.price))
            .limit(MAX_SCARCE)
            .toList();
    double[] objective = new double[wanted.length + scarce.size()];
    Arrays.setAll(
        objective,
        i -> i < wanted.length ? Math.signum(wanted[i]) : -scarce.get(i - wanted.length).count);
    List<double[]> rows = new ArrayList<>();
    for (Kind kind : kinds.values()) {
      double[] row = Arrays.copyOf(spread(kind.room, kind.sets), objective.length + 1);
      for (int i = 0; i < wanted.length; i++) {
        row[i] = wanted[i] == 0 ? 0 : row[i] / wanted[i];
      }
      if (scarce.contains(kind)) {
        row[wanted.length + scarce.indexOf(kind)] = -1;
      }
      row[objective.length] = kind.price;
      rows.add(row);
    }
    double[] solution = Simplex.maximise(objective, rows);
    double[] prices = new double[wanted.length];
    Arrays.setAll(prices, i -> wanted[i] == 0 ? 0 : solution[i] / wanted[i]);
    // Rounding must not let a kind that is plentiful earn more than it costs.
    for (Kind kind : kinds.values()) {
      double earns = value(kind.room, kind.sets, prices);
      if (earns > kind.price && !scarce.contains(kind)) {
        Arrays.setAll(prices, i -> prices[i] * kind.price / earns * (1 - 1e-14));
      }
    }
    return prices;
  }

  /** Returns some amounts once for each of some sets, laid out as the prices are. */
  private double[] spread(double[] amounts, BitSet among) {
    double[] spread = new double[sets.size() * amounts.length];
    among.stream()
        .forEach(set -> System.arraycopy(amounts, 0, spread, set * amounts.length, amounts.length));
    return spread;
  }

  private static double value(double[] amounts, BitSet among, double[] prices) {
    double value = 0;
    for (int set = among.nextSetBit(0); set >= 0; set = among.nextSetBit(set + 1)) {
      for (int d = 0; d < amounts.length; d++) {
        value += amounts[d] * prices[set * amounts.length + d];
      }
    }
    return value;
  }

  private void settle(List<Demand> demands, double[] prices) {
    for (Demand demand : demands) {
      BitSet among = confining(demand);
      total += value(demand.total, among, prices);
      for (Pod pod : demand.pods) {
        worths.put(pod.id(), value(requireNonNull(sizes.get(pod.id())), among, prices));
      }
    }
    for (Kind kind : kinds.values()) {
      total -= kind.count * Math.max(0, value(kind.room, kind.sets, prices) - kind.price);
    }
    total = Math.max(0, total);
  }
}
