package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Moves a plan's pods to the places that a search over single nodes has chosen. They keep their
 * order and their zones, so spread and affinity see the same counts at each step as they did
 * before, and each passes the filters again.
 */
public final class Seating {
  /** The item of pods that stay on their present node. */
  public static final int STAYS = -1;

  /** Places for an item's pods on one node. */
  private static final class Seats {
    final String node;
    int free;

    Seats(String node, int free) {
      this.node = node;
      this.free = free;
    }
  }

  private final Scheduler scheduler;
  private final Map<Integer, Deque<Seats>> byItem = new HashMap<>();

  public Seating(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  public void reserve(String node, int item, int pods) {
    byItem.computeIfAbsent(item, unused -> new ArrayDeque<>()).add(new Seats(node, pods));
  }

  /** Places the pods of a packing, and returns those that were refused or had no seat. */
  public List<PodGroup> seat(Packed wanted, IntUnaryOperator itemOfSlice) {
    List<PodGroup> left = new ArrayList<>();
    List<PodRuns.Slice<String>> slices = wanted.placements().slices();
    for (int i = 0; i < slices.size(); i++) {
      PodRuns.Slice<String> slice = slices.get(i);
      int item = itemOfSlice.applyAsInt(i);
      int next = slice.first();
      int end = next + slice.count();
      if (item == STAYS) {
        next += placeOn(slice.tag(), slice.pods(), next, slice.count());
      }
      Deque<Seats> open = byItem.get(item);
      while (next < end && open != null && !open.isEmpty()) {
        Seats first = open.getFirst();
        int count = Math.min(first.free, end - next);
        int placed = placeOn(first.node, slice.pods(), next, count);
        next += placed;
        first.free -= placed;
        if (first.free == 0 || placed < count) {
          open.removeFirst();
        }
      }
      if (next < end) {
        left.add(PodGroup.ofAlike(slice.pods().subList(next, end)));
      }
    }
    return left;
  }

  /** Returns how many of the pods the node took. */
  private int placeOn(String node, List<Pod> pods, int first, int count) {
    return count == 0
        ? 0
        : count
            - scheduler
                .placeOn(node, pods, first, count)
                .map(left -> left.pods().pods().size())
                .orElse(0);
  }
}
