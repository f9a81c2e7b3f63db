package dev.headroom.estimator.scaleup;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.PodRuns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Searches for the numbers of new nodes with which the scheduler's own placing works.
 *
 * <p>It starts from first-fit's numbers, and grows groups in doubling steps until no further node
 * would take a pod that is left. It then shrinks each group by bisection, again and again, until
 * none can lose a node. More nodes do not always place more pods, so that is a local minimum.
 */
final class SchedulerPacking {
  private final Inventory inventory;
  private final SchedulingQueue queue;

  /** The groups to which first-fit gave each kind of pod; they are the first to grow for it. */
  private final Map<PodSpec, BitSet> chosenPools = new HashMap<>();

  /** The groups that a limit keeps from helping. They stay at it, so that the plan names it. */
  private final BitSet capped = new BitSet();

  private final Set<List<Integer>> failed = new HashSet<>();
  private List<Integer> counts;
  private Draft best;

  private SchedulerPacking(Draft firstFit) {
    inventory = firstFit.inventory();
    queue = new SchedulingQueue(firstFit.pods(), inventory.requestedPods());
    best = firstFit;
    Allowance used = inventory.allowanceAfter(firstFit.packed().nodes());
    counts = inventory.pools().stream().map(used::opened).toList();
    Map<String, Pool> poolByNode = new HashMap<>();
    firstFit.packed().nodes().forEach(n -> poolByNode.put(n.node().name(), inventory.poolOf(n)));
    for (PodRuns.Slice<String> slice : firstFit.packed().placements().slices()) {
      Pool pool = poolByNode.get(slice.tag());
      if (pool != null) {
        poolsOf(slice.pods().get(slice.first())).set(pool.index());
      }
    }
  }

  static Draft repack(Draft firstFit) {
    SchedulerPacking search = new SchedulerPacking(firstFit);
    search.grow();
    int leftBefore = Integer.MAX_VALUE;
    while (search.podsLeft() < leftBefore) {
      leftBefore = search.podsLeft();
      List<Integer> grown = search.counts;
      search.shrink();
      if (!search.capped.isEmpty() && !search.counts.equals(grown)) {
        // What other groups gave up under a shared limit may now go to a capped one.
        search.grow();
      }
    }
    return search.best;
  }

  private int podsLeft() {
    return best.packed().leftovers().stream().mapToInt(group -> group.pods().size()).sum();
  }

  private BitSet poolsOf(Pod pod) {
    return chosenPools.computeIfAbsent(pod.spec(), unused -> new BitSet());
  }

  private boolean isLate() {
    return inventory.simulation().budget().ranOut();
  }

  private PackingAttempt open(List<Integer> numbers) {
    PackingAttempt packing = new PackingAttempt(inventory.simulation(), inventory.slots());
    for (Pool pool : inventory.pools()) {
      for (int i = 0; i < numbers.get(pool.index()); i++) {
        packing.open(pool.blueprint());
      }
    }
    return packing;
  }

  private void grow() {
    int[] steps = counts.stream().mapToInt(count -> Math.max(1, count / 4)).toArray();
    List<Integer> next = counts;
    boolean first = true;
    do {
      try (PackingAttempt packing = open(next)) {
        Packed packed = packing.result(queue.schedule(packing, false));
        if (first || !isLate()) {
          counts = next;
          best = best.with(packed, LowerBounds.NONE);
        }
        first = false;
        next = isLate() ? counts : grown(packed, steps);
      }
    } while (!next.equals(counts));
  }

  /** Returns larger numbers for the groups that could help a packing that is still in place. */
  private List<Integer> grown(Packed packed, int[] steps) {
    Allowance allowance = inventory.allowanceAfter(packed.nodes());
    for (Pool pool : inventory.pools()) {
      capped.set(
          pool.index(),
          allowance.room(pool) == 0
              && Shortfall.wouldHelp(inventory.simulation(), pool, packed.leftovers()));
    }
    BitSet helpful = new BitSet();
    for (PodGroup left : packed.leftovers()) {
      Pod pod = left.pods().get(0);
      inventory.pools().stream()
          // With a node for each pod, more of the same cannot help.
          .filter(pool -> allowance.room(pool) > 0 && allowance.opened(pool) < queue.size())
          .sorted(
              Comparator.comparing((Pool pool) -> !poolsOf(pod).get(pool.index()))
                  .thenComparingLong(pool -> -(long) pool.group().priority())
                  .thenComparingDouble(Pool::price)
                  .thenComparingDouble(pool -> OptionScores.worth(pool.allocatable())))
          .filter(pool -> Shortfall.wouldHelp(inventory.simulation(), pool, List.of(left)))
          .findFirst()
          .ifPresent(pool -> helpful.set(pool.index()));
    }
    for (int index : helpful.stream().toArray()) {
      Pool pool = inventory.pools().get(index);
      for (int i = 0; i < steps[index] && allowance.room(pool) > 0; i++) {
        allowance.charge(pool);
      }
      steps[index] = Math.min(queue.size(), 2 * steps[index]);
    }
    return inventory.pools().stream().map(allowance::opened).toList();
  }

  private void shrink() {
    List<Pool> dearestFirst =
        inventory.pools().stream()
            .filter(pool -> !capped.get(pool.index()))
            .sorted(
                Comparator.comparingInt((Pool pool) -> pool.group().priority())
                    .thenComparingDouble(pool -> -pool.price())
                    .thenComparingDouble(pool -> -OptionScores.worth(pool.allocatable())))
            .toList();
    List<Integer> before;
    do {
      before = counts;
      for (Pool pool : dearestFirst) {
        int present = counts.get(pool.index());
        if (present > 0 && adopt(pool, present - 1)) {
          bisect(pool);
        }
      }
    } while (!counts.equals(before));
  }

  private void bisect(Pool pool) {
    int tooFew = -1;
    while (counts.get(pool.index()) - tooFew > 1) {
      int middle = (tooFew + counts.get(pool.index())) / 2;
      tooFew = adopt(pool, middle) ? tooFew : middle;
    }
  }

  /** Tries another number for one group, and keeps it if the pods fare no worse. */
  private boolean adopt(Pool pool, int number) {
    List<Integer> numbers = new ArrayList<>(counts);
    numbers.set(pool.index(), number);
    if (isLate() || failed.contains(numbers)) {
      return false;
    }
    try (PackingAttempt packing = open(numbers)) {
      Packed packed = packing.result(queue.schedule(packing, best.packed().leftovers().isEmpty()));
      if (isLate() || !best.isCoveredBy(packed)) {
        failed.add(numbers);
        return false;
      }
      counts = numbers;
      best = best.with(packed, LowerBounds.NONE);
      return true;
    }
  }
}
