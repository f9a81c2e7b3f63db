package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Grouping;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PodRuns;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.ResourceRule;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The pods that a packing places, by shape, and where else each shape could go. */
final class PlacedShapes {
  /** Beyond this many pairs, every present node is taken to be open to every shape. */
  private static final long MAX_SHAPES_TIMES_NODES = 20_000_000;

  /**
   * Pods that schedule alike.
   *
   * @param size what one takes of each of {@link #resources}, as far as the filters check
   * @param onNewNodes the most that a new node of each group could take
   * @param onPresentNodes the most that the present nodes could take in all
   */
  record Shape(
      Pod pod, long count, List<Long> size, List<Integer> onNewNodes, long onPresentNodes) {}

  private final Inventory inventory;
  private final List<String> resources;
  private final List<Shape> shapes = new ArrayList<>();
  private final IdentityHashMap<List<Pod>, Integer> shapeByList = new IdentityHashMap<>();
  private final List<List<Long>> newCapacities;
  private final BitSet presentSlots = new BitSet();
  private final BitSet usableSlots = new BitSet();

  PlacedShapes(Inventory inventory, Packed packed) {
    this.inventory = inventory;
    List<PodGroup> alike = sortIntoShapes(packed.placements().slices());
    long[] counts = new long[alike.size()];
    packed.placements().slices().forEach(slice -> counts[shapeOf(slice)] += slice.count());
    Set<String> names = new TreeSet<>(Set.of(Resources.PODS));
    alike.forEach(group -> names.addAll(group.pods().get(0).spec().requests().names()));
    this.resources = List.copyOf(names);
    boolean scans = (long) alike.size() * inventory.slots().length <= MAX_SHAPES_TIMES_NODES;
    Arrays.stream(inventory.slots()).forEach(presentSlots::set);
    if (!scans) {
      usableSlots.or(presentSlots);
    }
    try (Ceilings ceilings = new Ceilings(inventory)) {
      this.newCapacities = ceilings.freshNodes().stream().map(this::freeOn).toList();
      for (int shape = 0; shape < counts.length; shape++) {
        PodCheck check = inventory.simulation().prepare(alike.get(shape).pods().get(0));
        List<Integer> onNew = IntArrayList.wrap(ceilings.onNewNodes(check));
        long onPresent = scans ? scanPresentNodes(check) : Long.MAX_VALUE;
        shapes.add(new Shape(check.pod(), counts[shape], sizeOf(check), onNew, onPresent));
      }
    }
  }

  /** One shape's pods may lie in several lists, so a sample of each list is grouped anew. */
  private List<PodGroup> sortIntoShapes(List<PodRuns.Slice<String>> slices) {
    IdentityHashMap<Pod, List<List<Pod>>> listsBySample = new IdentityHashMap<>();
    List<Pod> samples = new ArrayList<>();
    for (PodRuns.Slice<String> slice : slices) {
      if (shapeByList.put(slice.pods(), 0) == null) {
        Pod sample = slice.pods().get(slice.first());
        samples.add(sample);
        listsBySample.computeIfAbsent(sample, unused -> new ArrayList<>(1)).add(slice.pods());
      }
    }
    List<PodGroup> alike = Grouping.group(inventory.simulation(), samples, inventory.daemonPods());
    for (int shape = 0; shape < alike.size(); shape++) {
      for (Pod sample : alike.get(shape).pods()) {
        for (List<Pod> list : requireNonNull(listsBySample.get(sample))) {
          shapeByList.put(list, shape);
        }
      }
    }
    return alike;
  }

  private long scanPresentNodes(PodCheck check) {
    long room = 0;
    BitSet open = (BitSet) presentSlots.clone();
    open.andNot(check.ruledOut(inventory.simulation().state()));
    for (int slot = open.nextSetBit(0); slot >= 0; slot = open.nextSetBit(slot + 1)) {
      int copies = Ceilings.on(check, inventory.simulation().at(slot));
      if (copies > 0) {
        room += copies;
        usableSlots.set(slot);
      }
    }
    return room;
  }

  private List<Long> sizeOf(PodCheck check) {
    Long[] size = new Long[resources.size()];
    Arrays.fill(size, 0L);
    for (Rule rule : check.rules()) {
      for (int i = 0; rule instanceof ResourceRule needs && i < needs.size(); i++) {
        // A pod in mid-resize may take up less than it asks for.
        long held = i == 0 ? 1 : check.pod().spec().heldRequests().get(needs.resource(i));
        size[resources.indexOf(needs.resource(i))] = Math.min(held, needs.amount(i));
      }
    }
    return List.of(size);
  }

  List<Long> freeOn(NodeState node) {
    DeltaState state = inventory.simulation().state();
    return resources.stream().map(name -> Math.max(0, state.free(name).on(node))).toList();
  }

  int dimensions() {
    return resources.size();
  }

  List<Shape> all() {
    return shapes;
  }

  int shapeOf(PodRuns.Slice<String> slice) {
    return requireNonNull(shapeByList.get(slice.pods()));
  }

  /** Returns what a new node has free for pods. */
  List<Long> capacityOf(Pool pool) {
    return newCapacities.get(pool.index());
  }

  /** Returns the present nodes that some shape could use. */
  List<NodeState> usablePresentNodes() {
    return usableSlots.stream().mapToObj(inventory.simulation()::at).toList();
  }

  /** Returns the groups that may grow and that some shape could use. */
  List<Pool> usablePools() {
    Allowance allowance = inventory.allowanceAfter(List.of());
    return inventory.pools().stream()
        .filter(pool -> allowance.room(pool) > 0)
        .filter(pool -> shapes.stream().anyMatch(s -> s.onNewNodes().get(pool.index()) > 0))
        .toList();
  }
}
