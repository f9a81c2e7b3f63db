package dev.headroom.estimator.scaleup.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.Gpus;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What a unit of each resource is worth on each kind of node, if nodes could be bought by the
 * fraction. These are the dual prices of that linear program.
 *
 * <p>Nodes that the same pods may use form a market, with one price for each resource, so low that
 * no node's resources are worth more than it costs. A pod is worth the least that its requests come
 * to on a node that takes it. No plan costs less than its pods are worth, less the present nodes'
 * free room. That holds for any such prices; the program only finds good ones.
 */
public final class ResourcePrices {
  /** Beyond this many cells, prices are taken in proportion to the demand instead. */
  private static final long MAX_TABLEAU = 1_500_000;

  /** Beyond this many cells, pods with like proportions share a variable. */
  private static final long MAX_EXACT_TABLEAU = 400_000;

  /** Nodes that rule out the same shapes. It has either groups, or present nodes. */
  private static final class Market {
    final int slot;
    final List<GrowableGroup> groups = new ArrayList<>();
    final List<double[]> capacities = new ArrayList<>();
    final double[] presentRoom;
    double[] prices;

    Market(int slot, int dimensions) {
      this.slot = slot;
      this.presentRoom = new double[dimensions];
      this.prices = new double[dimensions];
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read in hot loops.
  private record Demand(BitSet ruledOut, double[] total) {}

  private final Dimensions amounts;
  private final PlacedShapes shapes;
  private final ToDoubleFunction<GrowableGroup> cost;
  private final int dimensions;
  private final List<SpreadFacts.Share> shares;
  private final List<Market> markets;
  private final IdentityHashMap<GrowableGroup, double[]> byGroup = new IdentityHashMap<>();
  private final IdentityHashMap<GrowableGroup, Double> efficiency = new IdentityHashMap<>();
  private final Map<List<?>, Double> values = new HashMap<>();

  /**
   * Solves the program. O(kinds of pod × markets × resources), squared.
   *
   * @param present the nodes whose free room costs nothing
   */
  public ResourcePrices(
      Dimensions amounts,
      List<GrowableGroup> groups,
      List<NodeState> present,
      ToDoubleFunction<GrowableGroup> cost) {
    this.amounts = amounts;
    this.shapes = amounts.shapes();
    this.cost = cost;
    this.dimensions = amounts.count();
    this.shares = amounts.shares(groups);
    this.markets = markets(groups, present);
    solve(demands());
    markets.forEach(this::priceGroups);
  }

  private List<?> kindOf(int shape, BitSet ruledOut, Function<PlacedShapes.Shape, Object> size) {
    return List.of(
        ruledOut, amounts.hasPlaces(shape) ? shape : size.apply(shapes.all().get(shape)));
  }

  private List<Market> markets(List<GrowableGroup> groups, List<NodeState> present) {
    List<BitSet> patterns = shares.stream().map(SpreadFacts.Share::ruledOut).distinct().toList();
    Map<List<Object>, Market> all = new LinkedHashMap<>();
    BiFunction<Integer, Object, Market> marketOf =
        (slot, build) -> {
          BitSet key = new BitSet();
          IntStream.range(0, patterns.size())
              .filter(i -> patterns.get(i).get(slot))
              .forEach(key::set);
          return all.computeIfAbsent(List.of(key, build), unused -> new Market(slot, dimensions));
        };
    for (GrowableGroup group : groups) {
      Market market = marketOf.apply(shapes.slotOf(group), buildOf(group));
      market.groups.add(group);
      market.capacities.add(amounts.capacity(group));
    }
    Function<NodeState, double[]> freeRoom = amounts.freeRoom();
    for (NodeState node : present) {
      double[] room = marketOf.apply(node.slot(), "present").presentRoom;
      double[] free = freeRoom.apply(node);
      Arrays.setAll(room, d -> room[d] + free[d]);
    }
    return List.copyOf(all.values());
  }

  /**
   * A market lends one node's CPUs to another's GPUs, as no plan can. So machines with other GPUs,
   * or with more CPUs for each, are kept apart.
   */
  private static Object buildOf(GrowableGroup group) {
    Resources gpus = Gpus.in(group.allocatable());
    return gpus.isEmpty() || gpus.amount(0) == 0
        ? List.of()
        : List.of(
            gpus.name(0),
            Math.getExponent((double) group.allocatable().get(Resources.CPU) / gpus.amount(0)));
  }

  private List<Demand> demands() {
    List<Demand> exact = demands(PlacedShapes.Shape::size);
    return cells(exact) <= MAX_EXACT_TABLEAU ? exact : demands(ResourcePrices::proportions);
  }

  private List<Demand> demands(Function<PlacedShapes.Shape, Object> kind) {
    Map<List<?>, Demand> all = new LinkedHashMap<>();
    for (SpreadFacts.Share share : shares) {
      double[] size = amounts.size(share.shape());
      double[] total =
          all.computeIfAbsent(
                  kindOf(share.shape(), share.ruledOut(), kind),
                  unused -> new Demand(share.ruledOut(), new double[dimensions]))
              .total();
      Arrays.setAll(total, d -> total[d] + (double) share.count() * size[d]);
    }
    return List.copyOf(all.values());
  }

  private long cells(List<Demand> demands) {
    long rows = 0;
    for (Market market : markets) {
      rows +=
          market.groups.size()
              + demands.stream().filter(each -> !each.ruledOut.get(market.slot)).count();
    }
    return rows * (markets.size() * (long) dimensions + demands.size());
  }

  /** Returns which resources a shape needs, and its memory per CPU as a power of two. */
  private static Object proportions(PlacedShapes.Shape shape) {
    Resources requests = shape.pod().spec().requests();
    double ratio = (requests.get(Resources.MEMORY) + 1.0) / (requests.get(Resources.CPU) + 1.0);
    return List.of(
        shape.size().stream().map(amount -> amount > 0).toList(), Math.getExponent(ratio));
  }

  /**
   * The variables are each market's prices and then each demand's worth, as shares of the whole.
   */
  private void solve(List<Demand> demands) {
    double[] whole = new double[dimensions];
    demands.forEach(each -> Arrays.setAll(whole, d -> whole[d] + each.total[d]));
    Arrays.setAll(whole, d -> Math.max(1, whole[d]));
    int first = markets.size() * dimensions;
    int width = first + demands.size();

    if (cells(demands) > MAX_TABLEAU) {
      markets.forEach(
          market -> Arrays.setAll(market.prices, d -> market.groups.isEmpty() ? 0 : 1 / whole[d]));
      return;
    }
    double[] objective = new double[width];
    Arrays.fill(objective, first, width, 1);
    List<double[]> rows = new ArrayList<>();
    for (int m = 0; m < markets.size(); m++) {
      Market market = markets.get(m);
      for (int d = 0; d < dimensions; d++) {
        objective[m * dimensions + d] = -market.presentRoom[d] / whole[d];
      }
      for (int kind = 0; kind < demands.size(); kind++) {
        if (!demands.get(kind).ruledOut.get(market.slot)) {
          // Bounds that are not quite 0, and all different, keep the pivots from cycling.
          double[] row =
              row(width, m, demands.get(kind).total, whole, -1, 1e-9 * (1 + rows.size()));
          row[first + kind] = 1;
          rows.add(row);
        }
      }
      Set<List<Object>> written = new HashSet<>();
      for (int i = 0; i < market.groups.size(); i++) {
        double price = cost.applyAsDouble(market.groups.get(i));
        // The same machine in another zone says nothing new.
        if (written.add(List.of(price, DoubleArrayList.wrap(market.capacities.get(i))))) {
          rows.add(row(width, m, market.capacities.get(i), whole, 1, price));
        }
      }
    }
    double[] x = Simplex.maximise(objective, rows);
    for (int m = 0; m < markets.size(); m++) {
      int offset = m * dimensions;
      Arrays.setAll(markets.get(m).prices, d -> x[offset + d] / whole[d]);
    }
  }

  private double[] row(
      int width, int market, double[] amounts, double[] whole, int sign, double bound) {
    double[] row = new double[width + 1];
    for (int d = 0; d < dimensions; d++) {
      row[market * dimensions + d] = sign * amounts[d] / whole[d];
    }
    row[width] = bound;
    return row;
  }

  /** Scales the market's prices for each group, until its node is worth just what it costs. */
  private void priceGroups(Market market) {
    for (int i = 0; i < market.groups.size(); i++) {
      GrowableGroup group = market.groups.get(i);
      double worth = worth(market.prices, market.capacities.get(i));
      double price = cost.applyAsDouble(group);
      efficiency.put(group, price == 0 ? 1 : worth / price);
      byGroup.put(
          group,
          Arrays.stream(market.prices)
              .map(each -> worth == 0 ? 0 : each * price / worth)
              .toArray());
    }
  }

  private static double worth(double[] prices, double[] amounts) {
    double sum = 0;
    for (int d = 0; d < prices.length; d++) {
      sum += prices[d] * amounts[d];
    }
    return sum;
  }

  private static boolean holds(double[] capacity, double[] size) {
    for (int d = 0; d < size.length; d++) {
      if (size[d] > capacity[d]) {
        return false;
      }
    }
    return true;
  }

  private double leastWorth(int shape, BitSet ruledOut) {
    double[] size = amounts.size(shape);
    double least = Double.POSITIVE_INFINITY;
    for (Market market : markets) {
      if (!ruledOut.get(market.slot)) {
        least = market.groups.isEmpty() ? Math.min(least, worth(market.prices, size)) : least;
        for (int i = 0; i < market.groups.size(); i++) {
          if (holds(market.capacities.get(i), size)) {
            least = Math.min(least, worth(on(market.groups.get(i)), size));
          }
        }
      }
    }
    return Double.isFinite(least) ? least : 0;
  }

  /** Returns what one pod of a shape is worth. */
  public double value(int shape) {
    return value(shape, shapes.all().get(shape).ruledOut());
  }

  private double value(int shape, BitSet ruledOut) {
    return values.computeIfAbsent(
        kindOf(shape, ruledOut, PlacedShapes.Shape::size), unused -> leastWorth(shape, ruledOut));
  }

  /**
   * Returns the price of a unit of each resource on a group's node, at which all come to its cost.
   */
  public double[] on(GrowableGroup group) {
    return requireNonNull(byGroup.get(group));
  }

  /** Returns what a group's node is worth for each unit of its cost; about 1 for the best buys. */
  public double efficiency(GrowableGroup group) {
    return requireNonNull(efficiency.get(group));
  }

  /** Returns a cost below which the groups cannot place the shapes. */
  public double lowerBound() {
    List<BitSet> parts = new ArrayList<>();
    Map<BitSet, Double> worth = new LinkedHashMap<>();
    for (SpreadFacts.Share share : shares) {
      worth.merge(
          share.ruledOut(),
          value(share.shape(), share.ruledOut()) * (double) share.count(),
          Double::sum);
    }
    for (BitSet ruledOut : worth.keySet()) {
      BitSet open = marketsBeside(ruledOut);
      BitSet union = (BitSet) open.clone();
      parts.stream().filter(open::intersects).forEach(union::or);
      parts.removeIf(open::intersects);
      parts.add(union);
    }
    return parts.stream().mapToDouble(part -> lowerBound(part, worth)).sum();
  }

  /**
   * Markets that share no pod with the rest have a bound of their own, which comes in whole nodes.
   */
  private double lowerBound(BitSet part, Map<BitSet, Double> worth) {
    double bound = 0;
    for (Map.Entry<BitSet, Double> each : worth.entrySet()) {
      bound += marketsBeside(each.getKey()).intersects(part) ? each.getValue() * (1 - 1e-12) : 0;
    }
    Set<Double> costs = new HashSet<>();
    for (Market market : part.stream().mapToObj(markets::get).toList()) {
      bound -= worth(market.prices, market.presentRoom);
      market.groups.forEach(group -> costs.add(cost.applyAsDouble(group)));
    }

    double unit = costs.size() == 1 ? costs.iterator().next() : 0;
    return bound <= 0 ? 0 : unit == 0 ? bound : unit * Math.ceil(bound / unit - 1e-6);
  }

  private BitSet marketsBeside(BitSet ruledOut) {
    BitSet open = new BitSet();
    IntStream.range(0, markets.size())
        .filter(m -> !ruledOut.get(markets.get(m).slot))
        .forEach(open::set);
    return open;
  }
}
