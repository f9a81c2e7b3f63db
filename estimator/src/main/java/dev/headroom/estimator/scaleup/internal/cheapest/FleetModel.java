package dev.headroom.estimator.scaleup.internal.cheapest;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.internal.plan.Dimensions;
import dev.headroom.estimator.scaleup.internal.plan.PlacedShapes;
import dev.headroom.estimator.scaleup.internal.plan.ResourcePrices;
import dev.headroom.estimator.scaleup.internal.plan.Seating;
import dev.headroom.estimator.scaleup.internal.plan.ShapeConflicts;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.index.Assumptions;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A plan's pods as {@link Item}s, and the nodes that they could use as {@link BinType}s. It allows
 * less than the filters do, so that what is packed in it nearly always passes them.
 *
 * <p>A pod keeps the zone that the plan gave it, if some rule counts it there. The pods of a node
 * that depend on each other, or on things that are not modelled, move as one bundle. The last
 * dimension counts volumes.
 */
final class FleetModel {
  private static final int UNCAPPED = Integer.MAX_VALUE;

  private record Origin(int shape, Labels domain, int priority) {}

  /** The shape is given only where it matters. */
  private record Alike(int shape, List<Long> size, BitSet allowed) {}

  final List<BinType> types = new ArrayList<>();
  final List<Item> items = new ArrayList<>();

  /** The plan itself, with a bin for each present node too. */
  final List<Bin> start = new ArrayList<>();

  final int groupCount;
  final double lowerBound;

  private final Simulation simulation;
  private final PlacedShapes shapes;
  private final ShapeConflicts ties;
  private final ResourcePrices prices;
  private final List<Labels> labels = new ArrayList<>();
  private final Map<String, BinType> typeOfNode = new LinkedHashMap<>();
  private final BitSet closed;
  private final List<BitSet> allowedByShape = new ArrayList<>();
  private final Map<List<Object>, BitSet> allowedByScope = new HashMap<>();
  private final int[] caps;
  private final int[] itemBySlice;

  FleetModel(NodeSupply supply, Packed plan, ToDoubleFunction<GrowableGroup> cost) {
    this.simulation = supply.simulation();
    this.shapes = new PlacedShapes(supply, plan);
    List<Pod> samples = shapes.all().stream().map(PlacedShapes.Shape::pod).toList();
    this.ties = new ShapeConflicts(samples, simulation.state().objects());
    Set<GrowableGroup> usable = new LinkedHashSet<>(shapes.usablePools());
    plan.nodes().forEach(node -> usable.add(supply.poolOf(node)));
    List<GrowableGroup> groups = usable.stream().sorted(Comparator.comparingDouble(cost)).toList();
    this.groupCount = groups.size();
    this.prices = new ResourcePrices(Dimensions.ofResources(shapes), groups, List.of(), cost);
    List<NodeState> present = shapes.knowsPresentNodes() ? shapes.usablePresentNodes() : List.of();
    this.lowerBound = shapes.usablePresentNodes().isEmpty() ? prices.lowerBound() : 0;
    BinType[] byGroup = new BinType[supply.pools().size()];
    groups.forEach(group -> byGroup[group.index()] = addType(group, cost.applyAsDouble(group)));
    plan.nodes()
        .forEach(node -> typeOfNode.put(node.node().name(), byGroup[supply.poolOf(node).index()]));
    present.forEach(node -> typeOfNode.put(node.name(), addType(node)));
    this.closed = SpreadLimits.newDomains(samples, groups, plan, simulation);
    this.caps = new int[samples.size()];
    for (int shape = 0; shape < caps.length; shape++) {
      allow(shape, groups, present);
    }
    this.itemBySlice = sortIntoItems(plan.placements().slices());
  }

  private BinType addType(GrowableGroup group, double cost) {
    Node node = group.blueprint().template().node();
    long[] capacity =
        vector(shapes.capacityOf(group), volumeRoom(node, group.blueprint().template().daemons()));
    double[] unit = Arrays.copyOf(prices.on(group), capacity.length);
    Arrays.setAll(unit, d -> cost == 0 ? 0 : unit[d] * capacity[d] / cost);
    return addType(
        new BinType(types.size(), group, "", cost, capacity, unit, prices.efficiency(group)), node);
  }

  /** Free room is of no other use, so each resource counts alike. */
  private BinType addType(NodeState node) {
    long[] capacity = vector(shapes.freeOn(node), volumeRoom(node.node(), node.pods()));
    double[] shares = new double[capacity.length];
    Arrays.fill(shares, 1.0 / shares.length);
    return addType(
        new BinType(types.size(), null, node.name(), 0, capacity, shares, 1), node.node());
  }

  private BinType addType(BinType type, Node node) {
    types.add(type);
    labels.add(node.labels());
    return type;
  }

  private static long[] vector(List<Long> resources, long volumes) {
    return LongStream.concat(resources.stream().mapToLong(each -> each), LongStream.of(volumes))
        .toArray();
  }

  /** Takes every volume to count against the lowest limit. */
  private static long volumeRoom(Node node, List<Pod> pods) {
    return node.volumeLimits().isEmpty()
        ? Integer.MAX_VALUE
        : Math.max(
            0,
            Collections.min(node.volumeLimits().values())
                - pods.stream().mapToLong(pod -> pod.spec().volumes().size()).sum());
  }

  private long[] sizeOf(int shape) {
    PlacedShapes.Shape one = shapes.all().get(shape);
    return vector(one.size(), one.pod().spec().volumes().size());
  }

  /** Works out where a shape may go, and the most on one node beyond what its size says. */
  private void allow(int shape, List<GrowableGroup> groups, List<NodeState> present) {
    PlacedShapes.Shape one = shapes.all().get(shape);
    long[] size = sizeOf(shape);
    BitSet allowed = new BitSet();
    int cap = SpreadLimits.perHost(one.pod());
    for (int id = 0; id < groups.size(); id++) {
      int ceiling = one.onNewNodes().get(groups.get(id).index());
      allowed.set(id, ceiling > 0 && !closed.get(id));
      if (ceiling > 0 && ceiling < cap && holdsMore(types.get(id), size, ceiling)) {
        cap = ceiling;
      }
    }
    Predicate<NodeState> hasNone = SpreadLimits.hasNoneCounted(one.pod(), simulation);
    PodCheck check = present.isEmpty() ? null : simulation.prepare(one.pod());
    for (int i = 0; check != null && i < present.size(); i++) {
      NodeState node = present.get(i);
      if (one.openSlots().get(node.slot()) && hasNone.test(node)) {
        allowed.set(groups.size() + i);
        // A cap that is 1 on nodes with room for just one shows only on the larger present ones.
        if (cap > 1 && !check.isPlain()) {
          int ceiling = MaxCopiesPerNode.on(check, node);
          cap =
              ceiling < cap && holdsMore(types.get(groups.size() + i), size, ceiling)
                  ? ceiling
                  : cap;
        }
      }
    }
    allowedByShape.add(allowed);
    caps[shape] = cap;
  }

  private static boolean holdsMore(BinType type, long[] size, int copies) {
    for (int d = 0; d < size.length; d++) {
      if (size[d] > 0 && type.capacity()[d] / size[d] <= copies) {
        return false;
      }
    }
    return true;
  }

  private int[] sortIntoItems(List<PodRuns.Slice<String>> slices) {
    BitSet bundled = bundledShapes(slices);
    Map<Origin, Item> byOrigin = new HashMap<>();
    Map<Alike, Item> alike = new HashMap<>();
    Map<String, Map<Integer, Integer>> bundles = new LinkedHashMap<>();
    Map<String, Map<Item, Integer>> contents = new HashMap<>();
    List<Set<Item>> itemsOfShape =
        Stream.<Set<Item>>generate(LinkedHashSet::new).limit(caps.length).toList();
    int[] bySlice = new int[slices.size()];
    for (int i = 0; i < bySlice.length; i++) {
      PodRuns.Slice<String> slice = slices.get(i);
      int shape = shapes.shapeOf(slice);
      BinType type = typeOfNode.get(slice.tag());
      bySlice[i] = Seating.STAYS;
      if (type != null && bundled.get(shape)) {
        bundles
            .computeIfAbsent(slice.tag(), unused -> new TreeMap<>())
            .merge(shape, slice.count(), Integer::sum);
      } else if (type != null) {
        Item item =
            byOrigin.computeIfAbsent(originOf(shape, type), origin -> itemFor(origin, alike));
        item.count += slice.count();
        itemsOfShape.get(shape).add(item);
        contents
            .computeIfAbsent(slice.tag(), unused -> new LinkedHashMap<>())
            .merge(item, slice.count(), Integer::sum);
        bySlice[i] = item.id;
      }
    }
    Map<String, Item> bundleOfNode = new HashMap<>();
    bundles.forEach(
        (node, members) -> {
          Item bundle = bundle(requireNonNull(typeOfNode.get(node)), members);
          bundleOfNode.put(node, bundle);
          members.keySet().forEach(shape -> itemsOfShape.get(shape).add(bundle));
          contents.computeIfAbsent(node, unused -> new LinkedHashMap<>()).put(bundle, 1);
        });
    for (int i = 0; i < bySlice.length; i++) {
      Item bundle = bundleOfNode.get(slices.get(i).tag());
      bySlice[i] = bundle != null && bySlice[i] == Seating.STAYS ? bundle.id : bySlice[i];
    }
    for (int shape = 0; shape < caps.length; shape++) {
      for (int other : ties.conflicts(shape)) {
        itemsOfShape.get(shape).forEach(item -> item.conflicts.addAll(itemsOfShape.get(other)));
      }
    }
    typeOfNode.forEach(
        (node, type) -> {
          Map<Item, Integer> held = contents.getOrDefault(node, Map.of());
          start.add(
              Bin.of(
                  type,
                  held.keySet().toArray(new Item[0]),
                  held.values().stream().mapToInt(each -> each).toArray()));
        });
    return bySlice;
  }

  /** Returns the shapes that depend on their nodes in ways that single items cannot express. */
  private BitSet bundledShapes(List<PodRuns.Slice<String>> slices) {
    BitSet bundled = new BitSet();
    for (int shape = 0; shape < caps.length; shape++) {
      bundled.set(
          shape,
          ties.isTiedToHost(shape)
              || needsItsGroup(shape)
              || allowedByShape.get(shape).nextSetBit(0) < 0);
    }
    for (PodRuns.Slice<String> slice : slices) {
      BinType type = typeOfNode.get(slice.tag());
      GrowableGroup group = type == null ? null : type.group();
      int shape = shapes.shapeOf(slice);
      if (group != null && ties.domainKeys(shape).stream().anyMatch(group.blueprint()::namesEach)) {
        bundled.set(shape);
      }
    }
    return bundled;
  }

  private boolean needsItsGroup(int shape) {
    Pod pod = shapes.all().get(shape).pod();
    return Assumptions.usesDevices(pod, simulation.state().objects())
        || (!pod.spec().volumes().isEmpty()
            && simulation.prepare(pod).constraints().stream().anyMatch(Constraint::expires));
  }

  /** A pod on a present node could have had any group, and so the one of highest priority. */
  private Origin originOf(int shape, BinType type) {
    GrowableGroup group = type.group();
    return new Origin(
        shape,
        labels.get(type.id()).only(ties.domainKeys(shape)::contains),
        group == null ? Integer.MAX_VALUE : group.group().priority());
  }

  /** Returns a set that items share, and that must not be changed. */
  private BitSet allowedFor(Origin origin) {
    return allowedByScope.computeIfAbsent(
        List.of(
            allowedByShape.get(origin.shape),
            ties.domainKeys(origin.shape),
            origin.domain,
            origin.priority),
        unused -> confined(origin));
  }

  private BitSet confined(Origin origin) {
    BitSet allowed = (BitSet) allowedByShape.get(origin.shape).clone();
    Set<String> keys = ties.domainKeys(origin.shape);
    int highest = Integer.MIN_VALUE;
    for (int id = allowed.nextSetBit(0); id >= 0; id = allowed.nextSetBit(id + 1)) {
      for (String key : keys) {
        allowed.set(
            id, allowed.get(id) && Objects.equals(labels.get(id).get(key), origin.domain.get(key)));
      }
      highest = id < groupCount && allowed.get(id) ? Math.max(highest, priorityOf(id)) : highest;
    }
    for (int id = 0; id < groupCount; id++) {
      allowed.set(id, allowed.get(id) && priorityOf(id) >= Math.min(highest, origin.priority));
    }
    return allowed;
  }

  private int priorityOf(int type) {
    return requireNonNull(types.get(type).group()).group().priority();
  }

  private Item itemFor(Origin origin, Map<Alike, Item> alike) {
    int shape = origin.shape;
    BitSet allowed = allowedFor(origin);
    long[] size = sizeOf(shape);
    boolean apart = caps[shape] < UNCAPPED || !ties.conflicts(shape).isEmpty();
    return alike.computeIfAbsent(
        new Alike(apart ? shape : -1, LongArrayList.wrap(size), allowed),
        unused -> add(new Item(items.size(), size, allowed, caps[shape], valueOf(shape))));
  }

  /**
   * A resource that is to spare has no price, but a pod that asks for nothing else still counts.
   */
  private double valueOf(int shape) {
    return prices.value(shape) + 1e-9 * types.get(groupCount - 1).cost() + Double.MIN_NORMAL;
  }

  private Item bundle(BinType type, Map<Integer, Integer> members) {
    long[] size = new long[type.capacity().length];
    BitSet allowed = new BitSet();
    allowed.set(0, type.group() == null ? 0 : groupCount);
    double value = 0;
    for (Map.Entry<Integer, Integer> member : members.entrySet()) {
      int shape = member.getKey();
      long[] one = sizeOf(shape);
      Arrays.setAll(size, d -> size[d] + one[d] * member.getValue());
      value += valueOf(shape) * member.getValue();
      allowed.and(
          needsItsGroup(shape) || member.getValue() > caps[shape]
              ? new BitSet()
              : allowedFor(originOf(shape, type)));
    }
    allowed.set(type.id());
    Arrays.setAll(size, d -> Math.min(size[d], type.capacity()[d]));
    Item bundle = add(new Item(items.size(), size, allowed, 1, value));
    bundle.bundle = true;
    bundle.count = 1;
    bundle.pods = members.values().stream().mapToInt(each -> each).sum();
    return bundle;
  }

  private Item add(Item item) {
    items.add(item);
    return item;
  }

  /** Returns the item of a slice of the plan's placements, or {@link Seating#STAYS}. */
  int itemOf(int slice) {
    return itemBySlice[slice];
  }
}
