package dev.headroom.estimator.scaleup.internal.expansion;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Like pods that have no node yet.
 *
 * @param pools the groups, by index, whose nodes might take them
 * @param mayBeLifted whether a node that has refused them may take them later
 * @param spreadKeys the labels, other than the host name, over which they must spread
 */
public record PendingPods(
    PodGroup group, BitSet pools, boolean mayBeLifted, List<String> spreadKeys) {
  public static List<PendingPods> of(List<PodGroup> groups, NodeSupply supply) {
    List<PendingPods> all = new ArrayList<>();
    try (MaxCopiesPerNode ceilings = new MaxCopiesPerNode(supply)) {
      for (PodGroup group : groups) {
        Pod pod = group.pods().get(0);
        PodCheck check = supply.simulation().prepare(pod);
        int[] copies = ceilings.onNewNodes(check);
        BitSet pools = new BitSet();
        for (int pool = 0; pool < copies.length; pool++) {
          pools.set(pool, copies[pool] > 0);
        }
        all.add(new PendingPods(group, pools, check.reads(Reads.DOMAIN), spreadKeys(pod)));
      }
    }
    return all;
  }

  public static List<String> spreadKeys(Pod pod) {
    List<String> keys = new ArrayList<>(0);
    for (SpreadConstraint spread : pod.spec().spreadConstraints()) {
      if (spread.required() && !spread.topologyKey().equals(Labels.HOSTNAME)) {
        keys.add(spread.topologyKey());
      }
    }
    return keys;
  }

  /**
   * The order for when room may run out: the highest priority first, then pods with the fewest
   * groups to turn to. It is stable, so equal pods stay largest first.
   */
  static List<PendingPods> neediestFirst(List<PendingPods> all) {
    return all.stream()
        .sorted(
            Comparator.comparingLong((PendingPods each) -> -(long) each.spec().priority())
                .thenComparingInt(each -> each.pools.cardinality()))
        .toList();
  }

  /** Places some of the pods in the given order, and returns what remains of all in theirs. */
  static List<PendingPods> place(
      List<PendingPods> all, List<PendingPods> offered, Scheduler scheduler, NodeSource source) {
    PodQueue queue = new PodQueue(offered.stream().map(PendingPods::group).toList());
    scheduler.place(queue, source);
    Map<PodGroup, PendingPods> rest = new HashMap<>();
    for (int i = 0; i < offered.size(); i++) {
      PendingPods each = offered.get(i);
      boolean lifts = each.mayBeLifted || queue.hasUnpromisedRefusal(i);
      rest.put(each.group, new PendingPods(queue.leftOf(i), each.pools, lifts, each.spreadKeys));
    }
    return all.stream()
        .map(each -> rest.getOrDefault(each.group, each))
        .filter(each -> each.count() > 0)
        .toList();
  }

  PodSpec spec() {
    return group.pods().get(0).spec();
  }

  public int count() {
    return group.pods().size();
  }
}
