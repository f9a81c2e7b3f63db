package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.Labels;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * What pods take of nodes, and what nodes have: the resources and, for some shapes that a node
 * takes only a few of, one more dimension each, which counts those places.
 */
public final class Dimensions {
  private static final int MAX_CAPPED_SHAPES = 24;
  private static final int MAX_SPLIT_SHAPES = 128;

  /** With more places than this on a node, rounding them down to whole ones tells little. */
  private static final int FEW_PLACES = 16;

  /** No node ever holds more than {@code most} of a shape, in any plan. */
  private record Capped(int shape, int most) {}

  private final PlacedShapes shapes;
  private final List<Capped> capped;

  private Dimensions(PlacedShapes shapes, List<Capped> capped) {
    this.shapes = shapes;
    this.capped = capped;
  }

  public static Dimensions ofResources(PlacedShapes shapes) {
    return new Dimensions(shapes, List.of());
  }

  /** Adds the places of the shapes that would cost most on nodes of their own. */
  static Dimensions withPlaces(PlacedShapes shapes, List<GrowableGroup> groups) {
    List<PlacedShapes.Shape> all = shapes.all();
    double[] costs = all.stream().mapToDouble(shape -> costAlone(shape, groups)).toArray();
    List<Capped> capped =
        IntStream.range(0, all.size())
            .filter(shape -> costs[shape] > 0)
            .boxed()
            .sorted(Comparator.comparingDouble(shape -> -costs[shape]))
            .limit(MAX_CAPPED_SHAPES)
            .map(shape -> new Capped(shape, new SpreadFacts(shapes, shape).mostOnOneHost()))
            .toList();
    return new Dimensions(shapes, capped);
  }

  /** Returns what a shape costs on nodes of its own, or 0 if its best buy takes many. */
  private static double costAlone(PlacedShapes.Shape shape, List<GrowableGroup> groups) {
    int skew =
        shape.pod().spec().spreadConstraints().stream()
            .filter(Dimensions::isOverHosts)
            .mapToInt(SpreadConstraint::maxSkew)
            .min()
            .orElse(Integer.MAX_VALUE);
    double least = Double.POSITIVE_INFINITY;
    int places = Integer.MAX_VALUE;
    for (GrowableGroup group : groups) {
      int copies = Math.min(skew, shape.onNewNodes().get(group.index()));
      if (copies > 0 && group.price() / copies < least) {
        least = group.price() / copies;
        places = copies;
      }
    }
    return shape.count() > 1 && places <= FEW_PLACES ? least * (double) shape.count() : 0;
  }

  private static boolean isOverHosts(SpreadConstraint spread) {
    return spread.required() && spread.topologyKey().equals(Labels.HOSTNAME);
  }

  /**
   * Returns all the pods. If they are few, or have places, they are split by zone as their spread
   * dictates.
   */
  List<SpreadFacts.Share> shares(List<GrowableGroup> groups) {
    List<SpreadFacts.Share> shares = new ArrayList<>();
    for (int index = 0; index < shapes.all().size(); index++) {
      PlacedShapes.Shape shape = shapes.all().get(index);
      shares.addAll(
          hasPlaces(index) || shapes.all().size() <= MAX_SPLIT_SHAPES
              ? new SpreadFacts(shapes, index).shares(groups)
              : List.of(new SpreadFacts.Share(index, shape.count(), shape.ruledOut())));
    }
    return shares;
  }

  PlacedShapes shapes() {
    return shapes;
  }

  int count() {
    return shapes.dimensions() + capped.size();
  }

  boolean hasPlaces(int shape) {
    return capped.stream().anyMatch(each -> each.shape == shape);
  }

  double[] size(int shape) {
    return vector(shapes.all().get(shape).size(), each -> each.shape == shape ? 1 : 0);
  }

  double[] capacity(GrowableGroup group) {
    return vector(
        shapes.capacityOf(group),
        each -> Math.min(each.most, shapes.all().get(each.shape).onNewNodes().get(group.index())));
  }

  /** Returns what gives the free room of a present node. */
  Function<NodeState, double[]> freeRoom() {
    Map<Capped, PodCheck> checks = new HashMap<>();
    return node ->
        vector(
            shapes.freeOn(node),
            each -> {
              PlacedShapes.Shape shape = shapes.all().get(each.shape);
              if (!shape.openSlots().get(node.slot())) {
                return 0;
              }
              PodCheck check = checks.get(each);
              if (check == null || !check.isCurrent()) {
                check = shapes.simulation().prepare(shape.pod());
                checks.put(each, check);
              }
              return Math.min(each.most, MaxCopiesPerNode.on(check, node));
            });
  }

  private double[] vector(List<Long> resources, ToIntFunction<Capped> places) {
    double[] vector = new double[count()];
    Arrays.setAll(
        vector,
        d ->
            d < resources.size()
                ? resources.get(d)
                : places.applyAsInt(capped.get(d - resources.size())));
    return vector;
  }
}
