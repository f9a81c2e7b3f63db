package dev.headroom.estimator.scaleup.internal.tight;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.scaleup.PackingProblem;
import dev.headroom.estimator.scaleup.internal.plan.PlacedShapes;
import dev.headroom.estimator.scaleup.internal.plan.Seating;
import dev.headroom.estimator.scaleup.internal.plan.ShapeConflicts;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A first-fit plan's pods and the nodes that they could use, as a {@link PackingProblem}. */
final class TightModel {

  /** Stands for the node of pods that first-fit left out. */
  static final String NO_NODE = "";

  /** With more kinds of present node than this, their pods are left where first-fit put them. */
  private static final int MAX_PRESENT_KINDS = 48;

  private static final int NO_SHAPE = -1;

  /**
   * A bin type: a group's new nodes, or present nodes that are alike.
   *
   * @param ceilings by shape
   */
  record Kind(
      @Nullable GrowableGroup pool,
      List<NodeState> present,
      Labels labels,
      List<Long> capacity,
      List<Integer> ceilings) {}

  /** Pods that the search need not tell apart. The shape is given only where it matters. */
  private record Alike(int shape, List<Long> size, List<Integer> maxPerBin) {}

  private record Origin(int shape, Labels domain) {}

  private final NodeSupply supply;
  private final PlacedShapes shapes;
  private final ShapeConflicts ties;
  private final List<Kind> kinds = new ArrayList<>();
  private final Map<Alike, Integer> items = new LinkedHashMap<>();
  private final IntArrayList counts = new IntArrayList();
  private final int[] itemBySlice;
  private final PackingProblem problem;
  private boolean relaxation = true;

  TightModel(NodeSupply supply, PlacedShapes shapes, Packed packed, boolean byPrice) {
    this.supply = supply;
    this.shapes = shapes;
    List<Pod> samples = shapes.all().stream().map(PlacedShapes.Shape::pod).toList();
    this.ties = new ShapeConflicts(samples, supply.simulation().state().objects());
    for (GrowableGroup pool : shapes.usablePools()) {
      List<Integer> ceilings =
          shapes.all().stream().map(s -> s.onNewNodes().get(pool.index())).toList();
      kinds.add(new Kind(pool, List.of(), pool.labels(), shapes.capacityOf(pool), ceilings));
    }
    boolean movesAll = addPresentKinds(samples);
    this.itemBySlice = sortIntoItems(packed, movesAll);
    List<PackingProblem.BinType> binTypes = new ArrayList<>();
    for (Kind kind : kinds) {
      GrowableGroup pool = kind.pool();
      binTypes.add(
          new PackingProblem.BinType(
              kind.capacity(), pool == null ? 0 : byPrice ? pool.price() : 1));
    }
    this.problem = new PackingProblem(itemList(), binTypes, budgets(packed.placements().size()));
  }

  /** Adds the present nodes as free bins, unless they are too varied. Returns whether it did. */
  private boolean addPresentKinds(List<Pod> samples) {
    List<NodeState> usable = shapes.usablePresentNodes();
    Set<String> keys = new HashSet<>();
    IntStream.range(0, samples.size()).forEach(shape -> keys.addAll(ties.domainKeys(shape)));
    if ((long) usable.size() * samples.size() > 1_000_000) {
      return false;
    }
    int[][] ceilings = new int[usable.size()][samples.size()];
    for (int shape = 0; shape < samples.size() && !usable.isEmpty(); shape++) {
      PodCheck check = supply.simulation().prepare(samples.get(shape));
      for (int node = 0; node < ceilings.length; node++) {
        ceilings[node][shape] = MaxCopiesPerNode.on(check, usable.get(node));
      }
    }
    Map<Kind, List<NodeState>> alike = new LinkedHashMap<>();
    for (int i = 0; i < ceilings.length; i++) {
      NodeState node = usable.get(i);
      Kind kind =
          new Kind(
              null,
              List.of(),
              node.node().labels().only(keys::contains),
              shapes.freeOn(node),
              IntArrayList.wrap(ceilings[i]));
      alike.computeIfAbsent(kind, unused -> new ArrayList<>()).add(node);
    }
    if (alike.size() > MAX_PRESENT_KINDS) {
      return false;
    }
    alike.forEach(
        (kind, nodes) ->
            kinds.add(new Kind(null, nodes, kind.labels(), kind.capacity(), kind.ceilings())));
    return true;
  }

  private int[] sortIntoItems(Packed packed, boolean movesAll) {
    Map<String, Labels> newNodes = new HashMap<>();
    packed.nodes().forEach(opened -> newNodes.put(opened.node().name(), opened.node().labels()));
    List<PodRuns.Slice<String>> slices = packed.placements().slices();
    int[] hostCaps = hostSpreadCaps(slices);
    Map<Origin, Integer> known = new HashMap<>();
    int[] bySlice = new int[slices.size()];
    for (int i = 0; i < bySlice.length; i++) {
      PodRuns.Slice<String> slice = slices.get(i);
      int shape = shapes.shapeOf(slice);
      NodeState present = supply.simulation().state().node(slice.tag());
      if (present != null && !movesAll) {
        bySlice[i] = Seating.STAYS;
        continue;
      }
      relaxation &= movesAll || shapes.all().get(shape).onPresentNodes() == 0;
      Labels labels =
          present != null
              ? present.node().labels()
              : newNodes.getOrDefault(slice.tag(), Labels.NONE);
      Origin origin = new Origin(shape, labels.only(ties.domainKeys(shape)::contains));
      bySlice[i] = known.computeIfAbsent(origin, unused -> itemFor(origin, hostCaps[shape]));
      counts.set(bySlice[i], counts.getInt(bySlice[i]) + slice.count());
    }
    return bySlice;
  }

  /** A shape that spreads over hosts gets no more on one node than first-fit gave it. */
  private int[] hostSpreadCaps(List<PodRuns.Slice<String>> slices) {
    int[] caps = new int[shapes.all().size()];
    Map<List<?>, Integer> onNode = new HashMap<>();
    for (PodRuns.Slice<String> slice : slices) {
      int shape = shapes.shapeOf(slice);
      boolean spreads =
          shapes.all().get(shape).pod().spec().spreadConstraints().stream()
              .anyMatch(each -> each.required() && each.topologyKey().equals(Labels.HOSTNAME));
      int cap =
          spreads
              ? onNode.merge(List.of(shape, slice.tag()), slice.count(), Integer::sum)
              : Integer.MAX_VALUE;
      caps[shape] = Math.max(caps[shape], cap);
    }
    return caps;
  }

  private int itemFor(Origin origin, int hostCap) {
    int shape = origin.shape();
    List<Long> size = shapes.all().get(shape).size();
    boolean apart = !ties.conflicts(shape).isEmpty();
    relaxation &= !apart && hostCap == Integer.MAX_VALUE;
    List<Integer> maxPerBin = new ArrayList<>();
    for (Kind kind : kinds) {
      int ceiling = Math.min(hostCap, kind.ceilings().get(shape));
      boolean inDomain =
          kind.labels().only(ties.domainKeys(shape)::contains).equals(origin.domain());
      relaxation &= inDomain || ceiling == 0;
      boolean capped =
          IntStream.range(0, size.size())
              .allMatch(d -> size.get(d) == 0 || kind.capacity().get(d) / size.get(d) > ceiling);
      apart |= inDomain && ceiling > 0 && capped;
      maxPerBin.add(inDomain ? ceiling : 0);
    }
    Integer item =
        items.putIfAbsent(new Alike(apart ? shape : NO_SHAPE, size, maxPerBin), counts.size());
    if (item == null) {
      counts.add(0);
    }
    return item == null ? counts.size() - 1 : item;
  }

  private List<PackingProblem.Item> itemList() {
    Map<Integer, List<Integer>> byShape = new HashMap<>();
    items.forEach(
        (alike, item) -> byShape.computeIfAbsent(alike.shape(), s -> new ArrayList<>()).add(item));
    List<PackingProblem.Item> all = new ArrayList<>();
    items.forEach(
        (alike, item) -> {
          Set<Integer> conflicts = new HashSet<>();
          if (alike.shape() != NO_SHAPE) {
            ties.conflicts(alike.shape())
                .forEach(s -> conflicts.addAll(byShape.getOrDefault(s, List.of())));
          }
          all.add(
              new PackingProblem.Item(
                  counts.getInt(item), alike.size(), alike.maxPerBin(), conflicts));
        });
    return all;
  }

  /** Returns the limits that could bind, given that no plan needs more nodes than pods. */
  private List<PackingProblem.Budget> budgets(int pods) {
    RemainingGrowth remaining = supply.remainingAfter(List.of());
    List<PackingProblem.Budget> budgets = new ArrayList<>();
    for (int type = 0; type < kinds.size(); type++) {
      GrowableGroup pool = kinds.get(type).pool();
      List<Long> use = new ArrayList<>(Collections.nCopies(kinds.size(), 0L));
      use.set(type, 1L);
      budgets.add(
          new PackingProblem.Budget(
              use, pool == null ? kinds.get(type).present().size() : remaining.ownRoom(pool)));
    }
    for (RemainingGrowth.Shared shared : remaining.shared()) {
      List<Long> use =
          kinds.stream()
              .map(Kind::pool)
              .map(pool -> pool == null ? 0 : shared.usePerNode().applyAsLong(pool))
              .toList();
      budgets.add(new PackingProblem.Budget(use, shared.amount()));
    }
    budgets.removeIf(budget -> budget.amount() / pods >= Collections.max(budget.usePerBin()));
    return budgets;
  }

  PackingProblem problem() {
    return problem;
  }

  /** Returns whether every real plan solves the problem too, so that its bound holds for them. */
  boolean isRelaxation() {
    return relaxation;
  }

  Kind kind(int binType) {
    return kinds.get(binType);
  }

  /**
   * Returns the item that a slice of the first-fit placements belongs to, or {@link Seating#STAYS}.
   */
  int itemOf(int slice) {
    return itemBySlice[slice];
  }
}
