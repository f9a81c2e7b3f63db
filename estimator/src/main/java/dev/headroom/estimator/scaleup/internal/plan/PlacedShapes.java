package dev.headroom.estimator.scaleup.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.DeviceClass;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The pods that a packing places, by shape, and where else each shape could go. */
public final class PlacedShapes {
  /** Beyond this many pairs, every present node is taken to be open to every shape. */
  private static final long MAX_SHAPES_TIMES_NODES = 20_000_000;

  /**
   * Pods that schedule alike.
   *
   * @param size what one takes of each of {@link #resources}, as far as the filters check, and then
   *     of the plugins' other dimensions
   * @param onNewNodes the most that a new node of each group could take
   * @param onPresentNodes the most that the present nodes could take in all
   * @param ruledOut the slots whose labels or taints keep it away, those of {@link #slotOf}
   *     included
   * @param openSlots the present nodes that could take one, if {@link #knowsPresentNodes}
   */
  public record Shape(
      Pod pod,
      long count,
      List<Long> size,
      List<Integer> onNewNodes,
      long onPresentNodes,
      BitSet ruledOut,
      BitSet openSlots) {}

  private final NodeSupply supply;
  private final List<String> resources;
  private final Map<String, ToLongFunction<NodeState>> others = new TreeMap<>();
  private final List<Shape> shapes = new ArrayList<>();
  private final IdentityHashMap<List<Pod>, Integer> shapeByList = new IdentityHashMap<>();
  private final List<List<Long>> newCapacities;
  private final int[] freshSlots;
  private final boolean scans;
  private final BitSet presentSlots = new BitSet();
  private final BitSet usableSlots = new BitSet();

  public PlacedShapes(NodeSupply supply, Packed packed) {
    this.supply = supply;
    try (MaxCopiesPerNode ceilings = new MaxCopiesPerNode(supply)) {
      List<Pod> alike = sortIntoShapes(packed.placements().slices());
      long[] counts = new long[alike.size()];
      packed.placements().slices().forEach(slice -> counts[shapeOf(slice)] += slice.count());
      Set<String> names = new TreeSet<>(Set.of(Resources.PODS));
      alike.forEach(pod -> names.addAll(pod.spec().requests().names()));
      this.resources = List.copyOf(names);
      if (!supply.simulation().state().objects().list(DeviceClass.class).isEmpty()) {
        alike.stream()
            .map(supply.simulation()::prepare)
            .flatMap(PlacedShapes::dimensionsOf)
            .forEach(each -> others.put(each.name(), each.free()));
      }
      this.scans = (long) alike.size() * supply.slots().length <= MAX_SHAPES_TIMES_NODES;
      Arrays.stream(supply.slots()).forEach(presentSlots::set);
      if (!scans) {
        usableSlots.or(presentSlots);
      }
      this.freshSlots = ceilings.freshNodes().stream().mapToInt(NodeState::slot).toArray();
      this.newCapacities = ceilings.freshNodes().stream().map(this::freeOn).toList();
      for (int shape = 0; shape < counts.length; shape++) {
        PodCheck check = supply.simulation().prepare(alike.get(shape));
        List<Integer> onNew = IntArrayList.wrap(ceilings.onNewNodes(check));
        BitSet ruledOut = check.ruledOut(supply.simulation().state());
        BitSet open = (BitSet) presentSlots.clone();
        open.andNot(ruledOut);
        long onPresent = scans ? scanPresentNodes(check, open) : Long.MAX_VALUE;
        shapes.add(
            new Shape(check.pod(), counts[shape], sizeOf(check), onNew, onPresent, ruledOut, open));
      }
    }
  }

  /**
   * One shape's pods may lie in several lists, so a sample of each list is grouped anew. Returns a
   * pod of each shape.
   */
  private List<Pod> sortIntoShapes(List<PodRuns.Slice<String>> slices) {
    IdentityHashMap<Pod, List<List<Pod>>> listsBySample = new IdentityHashMap<>();
    List<Pod> samples = new ArrayList<>();
    for (PodRuns.Slice<String> slice : slices) {
      if (shapeByList.put(slice.pods(), 0) == null) {
        Pod sample = slice.pods().get(slice.first());
        samples.add(sample);
        listsBySample.computeIfAbsent(sample, unused -> new ArrayList<>(1)).add(slice.pods());
      }
    }
    List<List<Pod>> alike =
        supply
            .simulation()
            .likeness(List.of(samples, supply.daemonPods()))
            .group(samples, this::isCappedByPlugin);
    for (int shape = 0; shape < alike.size(); shape++) {
      for (Pod sample : alike.get(shape)) {
        for (List<Pod> list : requireNonNull(listsBySample.get(sample))) {
          shapeByList.put(list, shape);
        }
      }
    }
    return alike.stream().map(group -> group.get(0)).toList();
  }

  /** Pods that a counting plugin might tell apart are one shape, unless it binds on some node. */
  private boolean isCappedByPlugin(Pod pod) {
    PodCheck check = supply.simulation().prepare(pod);
    return check.reads(Reads.PODS)
        && supply
            .simulation()
            .state()
            .firstNode(node -> MaxCopiesPerNode.on(check, node) < check.ceiling(node, Reads.ROOM))
            .isPresent();
  }

  /** Also clears the slots that take no copy. */
  private long scanPresentNodes(PodCheck check, BitSet open) {
    long room = 0;
    for (int slot = open.nextSetBit(0); slot >= 0; slot = open.nextSetBit(slot + 1)) {
      int copies = MaxCopiesPerNode.on(check, supply.simulation().at(slot));
      if (copies > 0) {
        room += copies;
        usableSlots.set(slot);
      } else {
        open.clear(slot);
      }
    }
    return room;
  }

  private List<Long> sizeOf(PodCheck check) {
    Long[] size = new Long[dimensions()];
    Arrays.fill(size, 0L);
    BulkCounting.Demand needs = check.demand();
    for (int i = 0; needs != null && i < needs.size(); i++) {
      // A pod in mid-resize may take up less than it asks for.
      long held = i == 0 ? 1 : check.pod().spec().heldRequests().get(needs.resource(i));
      size[resources.indexOf(needs.resource(i))] = Math.min(held, needs.amount(i));
    }
    if (!others.isEmpty()) {
      List<String> names = List.copyOf(others.keySet());
      dimensionsOf(check)
          .forEach(each -> size[resources.size() + names.indexOf(each.name())] = each.amount());
    }
    return List.of(size);
  }

  private static Stream<BulkCounting.Dimension> dimensionsOf(PodCheck check) {
    return check.constraints().stream().flatMap(each -> each.bulk().dimensions().stream());
  }

  public List<Long> freeOn(NodeState node) {
    DeltaState state = supply.simulation().state();
    return Stream.concat(
            resources.stream().map(name -> Math.max(0, state.free(name).on(node))),
            others.values().stream().map(free -> free.applyAsLong(node)))
        .toList();
  }

  Simulation simulation() {
    return supply.simulation();
  }

  public boolean knowsPresentNodes() {
    return scans;
  }

  /** Returns the slot in which a group's new node was asked about. */
  int slotOf(GrowableGroup pool) {
    return freshSlots[pool.index()];
  }

  public int dimensions() {
    return resources.size() + others.size();
  }

  public List<Shape> all() {
    return shapes;
  }

  public int shapeOf(PodRuns.Slice<String> slice) {
    return requireNonNull(shapeByList.get(slice.pods()));
  }

  /** Returns what a new node has free for pods. */
  public List<Long> capacityOf(GrowableGroup pool) {
    return newCapacities.get(pool.index());
  }

  /** Returns the present nodes that some shape could use. */
  public List<NodeState> usablePresentNodes() {
    return usableSlots.stream().mapToObj(supply.simulation()::at).toList();
  }

  /** Returns the groups that may grow and that some shape could use. */
  public List<GrowableGroup> usablePools() {
    RemainingGrowth remaining = supply.remainingAfter(List.of());
    return supply.pools().stream()
        .filter(pool -> remaining.room(pool) > 0)
        .filter(pool -> shapes.stream().anyMatch(s -> s.onNewNodes().get(pool.index()) > 0))
        .toList();
  }
}
