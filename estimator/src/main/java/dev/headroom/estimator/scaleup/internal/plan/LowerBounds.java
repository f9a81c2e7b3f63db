package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * What any plan for the same pods must add.
 *
 * <p>Take the pods that can use only some set of groups. Whatever of them the present nodes cannot
 * hold must go to those groups, at no better a rate than the best of them gives. That holds for
 * each resource, and for the copies of each shape. Sets with no group in common add up. For the
 * cost, {@link ResourcePrices} weighs all resources at once.
 *
 * @param cost 0 unless every group that could be used has a price
 */
public record LowerBounds(int nodes, double cost) {
  public static final LowerBounds NONE = new LowerBounds(0, 0);

  /** Comparing sets is quadratic, so beyond this many only the union of each family is tried. */
  private static final int MAX_SETS = 500;

  private static final double ROUNDING = 1e-12;

  public static LowerBounds of(PlacedShapes shapes) {
    Demands demands = new Demands(shapes);
    int nodes = 0;
    double cost = 0;
    for (BitSet family : demands.families()) {
      nodes += wholeNodes(demands.bound(family, pool -> 1));
      cost +=
          demands.pools.stream().allMatch(GrowableGroup::isPriced)
              ? demands.bound(family, GrowableGroup::price)
              : 0;
    }
    if (demands.pools.stream().allMatch(GrowableGroup::isPriced)) {
      cost =
          Math.max(
              cost,
              new ResourcePrices(
                      Dimensions.withPlaces(shapes, demands.pools),
                      demands.pools,
                      shapes.usablePresentNodes(),
                      GrowableGroup::price)
                  .lowerBound());
    }
    return new LowerBounds(nodes, cost);
  }

  private static int wholeNodes(double bound) {
    return (int) Math.ceil(bound * (1 - ROUNDING) - 1e-9);
  }

  LowerBounds max(LowerBounds other) {
    return new LowerBounds(Math.max(nodes, other.nodes), Math.max(cost, other.cost));
  }

  /** The shapes that can use the same groups, and their totals by resource. */
  private static final class Demand {
    final List<PlacedShapes.Shape> shapes = new ArrayList<>();
    final double[] total;

    /** Of the copies beyond those that present nodes could take with no other shape there. */
    final double[] excess;

    Demand(int dimensions) {
      total = new double[dimensions];
      excess = new double[dimensions];
    }
  }

  private static final class Demands {
    private final PlacedShapes shapes;
    private final List<GrowableGroup> pools;
    private final double[] presentFree;

    /** By the set of groups, as positions in {@link #pools}. */
    private final Map<BitSet, Demand> bySet = new LinkedHashMap<>();

    Demands(PlacedShapes shapes) {
      this.shapes = shapes;
      this.pools = shapes.usablePools();
      this.presentFree = new double[shapes.dimensions()];
      for (NodeState node : shapes.usablePresentNodes()) {
        List<Long> free = shapes.freeOn(node);
        Arrays.setAll(presentFree, d -> presentFree[d] + free.get(d));
      }
      shapes.all().forEach(this::add);
    }

    private void add(PlacedShapes.Shape shape) {
      BitSet set = new BitSet();
      for (int i = 0; i < pools.size(); i++) {
        set.set(i, shape.onNewNodes().get(pools.get(i).index()) > 0);
      }
      Demand demand = bySet.computeIfAbsent(set, unused -> new Demand(presentFree.length));
      demand.shapes.add(shape);
      for (int d = 0; d < presentFree.length; d++) {
        demand.total[d] += (double) shape.count() * shape.size().get(d);
        demand.excess[d] += excessOf(shape) * shape.size().get(d);
      }
    }

    private static double excessOf(PlacedShapes.Shape shape) {
      return (double) Math.max(0, shape.count() - shape.onPresentNodes());
    }

    /** Returns the unions of the sets that overlap. */
    List<BitSet> families() {
      List<BitSet> families = new ArrayList<>();
      for (BitSet set : bySet.keySet()) {
        BitSet union = (BitSet) set.clone();
        families.stream().filter(set::intersects).forEach(union::or);
        families.removeIf(set::intersects);
        if (!union.isEmpty()) {
          families.add(union);
        }
      }
      return families;
    }

    double bound(BitSet family, ToDoubleFunction<GrowableGroup> weight) {
      double bound = byResources(family, weight);
      for (Map.Entry<BitSet, Demand> entry : bySet.entrySet()) {
        BitSet set = entry.getKey();
        if (set.intersects(family)) {
          bound = Math.max(bound, bySet.size() <= MAX_SETS ? byResources(set, weight) : 0);
          for (PlacedShapes.Shape shape : entry.getValue().shapes) {
            bound =
                Math.max(
                    bound,
                    atBestRate(
                        excessOf(shape), set, weight, p -> shape.onNewNodes().get(p.index())));
          }
        }
      }
      return bound;
    }

    private double byResources(BitSet set, ToDoubleFunction<GrowableGroup> weight) {
      List<Demand> confined = new ArrayList<>();
      bySet.forEach(
          (other, demand) -> {
            if (other.stream().allMatch(set::get)) {
              confined.add(demand);
            }
          });
      double bound = 0;
      for (int dimension = 0; dimension < presentFree.length; dimension++) {
        int d = dimension;
        double total = confined.stream().mapToDouble(demand -> demand.total[d]).sum();
        double excess = confined.stream().mapToDouble(demand -> demand.excess[d]).sum();
        double amount = Math.max(excess, total * (1 - ROUNDING) - presentFree[d]);
        bound = Math.max(bound, atBestRate(amount, set, weight, p -> shapes.capacityOf(p).get(d)));
      }
      return bound;
    }

    /** Returns what an amount weighs at the best rate, and at least one node if it is not 0. */
    private double atBestRate(
        double amount,
        BitSet set,
        ToDoubleFunction<GrowableGroup> weight,
        ToLongFunction<GrowableGroup> perNode) {
      double atRate = Double.POSITIVE_INFINITY;
      double lightest = Double.POSITIVE_INFINITY;
      for (int i = set.nextSetBit(0); amount > 0 && i >= 0; i = set.nextSetBit(i + 1)) {
        long holds = perNode.applyAsLong(pools.get(i));
        if (holds > 0) {
          atRate = Math.min(atRate, amount / (double) holds * weight.applyAsDouble(pools.get(i)));
          lightest = Math.min(lightest, weight.applyAsDouble(pools.get(i)));
        }
      }
      return Double.isFinite(atRate) ? Math.max(atRate, lightest) : 0;
    }
  }
}
