package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Blueprint;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.SizeOrder;
import dev.headroom.predicates.internal.PodCheck;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Like pods that have no node yet.
 *
 * @param pools the groups, by index, whose nodes might take them
 * @param mayRelent whether a node that has refused them may take them later
 * @param spreadKeys the labels, other than the host name, over which they must spread
 */
record Waiting(PodGroup group, BitSet pools, boolean mayRelent, List<String> spreadKeys) {
  static List<Waiting> of(List<PodGroup> groups, Inventory inventory) {
    List<Waiting> all = new ArrayList<>();
    try (Ceilings ceilings = new Ceilings(inventory)) {
      for (PodGroup group : groups) {
        Pod pod = group.pods().get(0);
        PodCheck check = inventory.simulation().prepare(pod);
        int[] copies = ceilings.onNewNodes(check);
        BitSet pools = new BitSet();
        for (int pool = 0; pool < copies.length; pool++) {
          pools.set(pool, copies[pool] > 0 || check.isOpaque());
        }
        all.add(new Waiting(group, pools, Ceilings.mayRelent(check), spreadKeys(pod)));
      }
    }
    return all;
  }

  static List<String> spreadKeys(Pod pod) {
    return pod.spec().spreadConstraints().stream()
        .filter(SpreadConstraint::required)
        .map(SpreadConstraint::topologyKey)
        .filter(key -> !key.equals(Labels.HOSTNAME))
        .toList();
  }

  /**
   * The order for when room may run out: the highest priority first, then pods with the fewest
   * groups to turn to. It is stable, so equal pods stay largest first.
   */
  static List<Waiting> neediestFirst(List<Waiting> all) {
    return all.stream()
        .sorted(
            Comparator.comparingLong((Waiting each) -> -(long) each.spec().priority())
                .thenComparingInt(each -> each.pools.cardinality()))
        .toList();
  }

  static List<Waiting> largestFirst(List<Waiting> all, Resources allocatable) {
    Map<PodGroup, Waiting> byGroup = new LinkedHashMap<>();
    all.forEach(each -> byGroup.put(each.group, each));
    return SizeOrder.largestFirst(List.copyOf(byGroup.keySet()), allocatable).stream()
        .map(group -> requireNonNull(byGroup.get(group)))
        .toList();
  }

  /** Places pods in their order, and returns what remains of each entry, or null for nothing. */
  static List<@Nullable Waiting> place(
      List<Waiting> ordered, PackingAttempt packing, Function<Waiting, List<Blueprint>> supply) {
    List<@Nullable Waiting> left = new ArrayList<>(ordered);
    boolean progress = true;
    for (boolean again = false; progress; again = true) {
      progress = false;
      for (int i = 0; i < left.size(); i++) {
        Waiting each = left.get(i);
        if (each != null && (!again || each.mayRelent)) {
          List<PodGroup> rest = packing.pack(List.of(each.group), () -> supply.apply(each));
          if (rest.isEmpty() || rest.get(0).pods().size() < each.count()) {
            left.set(i, rest.isEmpty() ? null : each.with(rest.get(0)));
            progress = true;
          }
        }
      }
    }
    return left;
  }

  private Waiting with(PodGroup rest) {
    return new Waiting(rest, pools, mayRelent, spreadKeys);
  }

  PodSpec spec() {
    return group.pods().get(0).spec();
  }

  int count() {
    return group.pods().size();
  }
}
