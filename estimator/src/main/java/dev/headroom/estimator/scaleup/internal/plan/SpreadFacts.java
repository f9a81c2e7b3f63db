package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a shape's spread constraints prove about every plan that places it. */
final class SpreadFacts {
  /**
   * Some of a shape's pods.
   *
   * @param ruledOut the slots that they cannot use
   */
  record Share(int shape, long count, BitSet ruledOut) {}

  /** Without one of these, a pod can go where its spread does not allow it, or count it. */
  private static final List<String> PREMISES =
      List.of("PodTopologySpread", "NodeAffinity", "TaintToleration");

  private final PlacedShapes shapes;
  private final int index;
  private final PlacedShapes.Shape shape;
  private final DeltaState state;

  SpreadFacts(PlacedShapes shapes, int index) {
    this.shapes = shapes;
    this.index = index;
    this.shape = shapes.all().get(index);
    this.state = shapes.simulation().state();
  }

  /** Returns the required constraints that count this shape, and no other that is being placed. */
  private List<SpreadConstraint> own(boolean overHosts) {
    return required()
        .filter(spread -> shapes.simulation().profile().hasFilters(shape.pod(), PREMISES))
        .filter(spread -> spread.topologyKey().equals(Labels.HOSTNAME) == overHosts)
        .filter(spread -> counted(spread).matches(shape.pod(), state.objects()))
        .filter(
            spread ->
                shapes.all().stream().map(PlacedShapes.Shape::pod).filter(matcher(spread)).count()
                    == 1)
        .toList();
  }

  private Predicate<Pod> matcher(SpreadConstraint spread) {
    PodQuery counted = counted(spread);
    return pod -> counted.matches(pod, state.objects());
  }

  private Stream<SpreadConstraint> required() {
    return shape.pod().spec().spreadConstraints().stream().filter(SpreadConstraint::required);
  }

  private PodQuery counted(SpreadConstraint spread) {
    return PodQuery.live(spread.selectorFor(shape.pod().labels()), shape.pod().namespace());
  }

  private NodeScope scope(SpreadConstraint spread) {
    return NodeScope.of(
        spread, shape.pod().spec(), required().map(SpreadConstraint::topologyKey).toList());
  }

  /**
   * The emptiest host can hold no more than any present one, and no host more than the skew above.
   */
  int mostOnOneHost() {
    long most = Integer.MAX_VALUE;
    for (SpreadConstraint spread : own(true)) {
      NodeScope scope = scope(spread);
      PodCheck check = shapes.simulation().prepare(shape.pod());
      DomainCounts running = state.pods(counted(spread), Labels.HOSTNAME, scope);
      for (NodeState node : state.nodes()) {
        if (scope.test(node.node())) {
          long reach =
              (long) running.get(node.label(Labels.HOSTNAME)) + MaxCopiesPerNode.on(check, node);
          most = Math.min(most, reach + spread.maxSkew());
        }
      }
    }
    return (int) most;
  }

  /**
   * Splits the shape into the pods that each present zone must get, and the rest. No zone ends more
   * than the skew above a present one, so that one gets nearly an even share.
   */
  List<Share> shares(List<GrowableGroup> groups) {
    SpreadConstraint spread = own(false).stream().findFirst().orElse(null);
    List<Share> shares = new ArrayList<>();
    long left = shape.count();
    if (spread != null
        && groups.stream().noneMatch(group -> group.blueprint().namesEach(spread.topologyKey()))
        && state.pods(counted(spread), spread.topologyKey(), scope(spread)).size() == 0) {
      String key = spread.topologyKey();
      Map<Integer, String> zoneBySlot = new HashMap<>();
      state
          .nodes()
          .forEach(node -> zoneBySlot.put(node.slot(), node.node().labels().getOrDefault(key, "")));
      groups.forEach(
          group -> zoneBySlot.put(shapes.slotOf(group), group.labels().getOrDefault(key, "")));
      zoneBySlot.keySet().removeIf(shape.ruledOut()::get);
      Set<String> present = new TreeSet<>(state.domains(key, scope(spread)).domains());
      long zones = Stream.concat(zoneBySlot.values().stream(), present.stream()).distinct().count();
      long least =
          -Math.floorDiv((zones - 1) * spread.maxSkew() - shape.count(), Math.max(1, zones));
      for (String zone : least > 0 ? present : Set.<String>of()) {
        BitSet elsewhere = (BitSet) shape.ruledOut().clone();
        zoneBySlot.forEach((slot, value) -> elsewhere.set(slot, !value.equals(zone)));
        shares.add(new Share(index, least, elsewhere));
        left -= least;
      }
    }
    shares.add(new Share(index, left, shape.ruledOut()));
    return shares;
  }
}
