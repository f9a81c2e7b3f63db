package dev.headroom.estimator.scaleup.internal.scored;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.scaleup.internal.expansion.OptionScores;
import dev.headroom.estimator.scaleup.internal.plan.CandidatePlan;
import dev.headroom.estimator.scaleup.internal.plan.LowerBounds;
import dev.headroom.estimator.scaleup.internal.plan.Shortfall;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Searches for the numbers of new nodes with which the scheduler's own placing works.
 *
 * <p>It starts from first-fit's numbers, and grows groups in doubling steps until no further node
 * would take a pod that is left. It then shrinks each group by bisection, again and again, until
 * none can lose a node. More nodes do not always place more pods, so that is a local minimum.
 *
 * <p>Each trial schedules the whole queue. So where the pods fall into {@link Island}s, each is
 * shrunk by itself first, and the whole queue has the last word.
 */
public final class SchedulerPacking {
  private final NodeSupply supply;
  private final SchedulingQueue queue;

  /** The groups to which first-fit gave each kind of pod; they are the first to grow for it. */
  private final Map<PodSpec, BitSet> chosenPools = new HashMap<>();

  /** The groups that a limit keeps from helping. They stay at it, so that the plan names it. */
  private final BitSet capped = new BitSet();

  private final Set<List<Integer>> failed = new HashSet<>();

  /** The gangs that first-fit left short. One node more is no help to them. */
  private final Set<Gang.Id> hopeless;

  private List<Integer> counts;
  private CandidatePlan best;

  private SchedulerPacking(CandidatePlan firstFit) {
    supply = firstFit.supply();
    queue =
        new SchedulingQueue(
            supply
                .simulation()
                .runs(
                    SchedulingQueue.inOrder(firstFit.pods(), supply.requestedPods()),
                    supply.daemonPods()));
    best = firstFit;
    hopeless = Gang.among(firstFit.packed().leftovers()).keySet();
    RemainingGrowth used = supply.remainingAfter(firstFit.packed().nodes());
    counts = supply.pools().stream().map(used::opened).toList();
    Map<String, GrowableGroup> poolByNode = new HashMap<>();
    firstFit.packed().nodes().forEach(n -> poolByNode.put(n.node().name(), supply.poolOf(n)));
    for (PodRuns.Slice<String> slice : firstFit.packed().placements().slices()) {
      GrowableGroup pool = poolByNode.get(slice.tag());
      if (pool != null) {
        poolsOf(slice.pods().get(slice.first())).set(pool.index());
      }
    }
  }

  /** Starts from the whole search's numbers, without the other islands' pods and new nodes. */
  private SchedulerPacking(SchedulerPacking whole, Island island) {
    supply = whole.supply;
    queue = new SchedulingQueue(island.runs());
    hopeless = whole.hopeless;
    capped.or(whole.capped);
    counts =
        IntStream.range(0, whole.counts.size())
            .mapToObj(pool -> island.pools().get(pool) ? whole.counts.get(pool) : 0)
            .toList();
    try (Scheduler scheduler = open(counts)) {
      best = whole.best.with(queue.schedule(supply, scheduler, false), LowerBounds.NONE);
    }
  }

  public static CandidatePlan repack(CandidatePlan firstFit) {
    SchedulerPacking search = new SchedulerPacking(firstFit);
    search.grow();
    int leftBefore = Integer.MAX_VALUE;
    while (search.podsLeft() < leftBefore) {
      leftBefore = search.podsLeft();
      List<Integer> grown = search.counts;
      search.shrinkIslands();
      search.shrink();
      if (!search.capped.isEmpty() && !search.counts.equals(grown)) {
        // What other groups gave up under a shared limit may now go to a capped one.
        search.grow();
        search.shrink();
      }
    }
    return search.isLate() && !firstFit.isCoveredBy(search.best.packed())
        ? firstFit.asFallback()
        : search.best;
  }

  private int podsLeft() {
    return best.packed().leftovers().stream().mapToInt(group -> group.pods().size()).sum();
  }

  private BitSet poolsOf(Pod pod) {
    return chosenPools.computeIfAbsent(pod.spec(), unused -> new BitSet());
  }

  private boolean isLate() {
    return supply.simulation().deadline().ranOut();
  }

  private Scheduler open(List<Integer> numbers) {
    Scheduler scheduler = Scheduler.bestScore(supply.simulation());
    for (GrowableGroup pool : supply.pools()) {
      for (int i = 0; i < numbers.get(pool.index()); i++) {
        scheduler.open(pool.blueprint());
      }
    }
    return scheduler;
  }

  private void grow() {
    int[] steps = counts.stream().mapToInt(count -> Math.max(1, count / 4)).toArray();
    List<Integer> next = counts;
    boolean first = true;
    do {
      try (Scheduler scheduler = open(next)) {
        Packed packed = queue.schedule(supply, scheduler, false);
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
    RemainingGrowth remaining = supply.remainingAfter(packed.nodes());
    for (GrowableGroup pool : supply.pools()) {
      capped.set(pool.index(), remaining.room(pool) == 0 && wouldHelp(pool, packed));
    }
    BitSet helpful = new BitSet();
    for (PodGroup left : packed.leftovers()) {
      Pod pod = left.pods().get(0);
      if (Gang.includes(left) && hopeless.contains(Gang.Id.of(pod))) {
        continue;
      }
      supply.pools().stream()
          // With a node for each pod, more of the same cannot help.
          .filter(pool -> remaining.room(pool) > 0 && remaining.opened(pool) < queue.size())
          .sorted(
              Comparator.comparing((GrowableGroup pool) -> !poolsOf(pod).get(pool.index()))
                  .thenComparingLong(pool -> -(long) pool.group().priority())
                  .thenComparingDouble(GrowableGroup::price)
                  .thenComparingDouble(pool -> OptionScores.worth(pool.allocatable())))
          .filter(pool -> Shortfall.wouldHelp(supply.simulation(), pool, List.of(left)))
          .findFirst()
          .ifPresent(pool -> helpful.set(pool.index()));
    }
    for (int index : helpful.stream().toArray()) {
      GrowableGroup pool = supply.pools().get(index);
      for (int i = 0; i < steps[index] && remaining.room(pool) > 0; i++) {
        remaining.charge(pool);
      }
      steps[index] = Math.min(queue.size(), 2 * steps[index]);
    }
    return supply.pools().stream().map(remaining::opened).toList();
  }

  /** Returns whether one more node would take a pod that a packing in place has left. */
  private boolean wouldHelp(GrowableGroup pool, Packed packed) {
    List<PodGroup> single = packed.leftovers().stream().filter(g -> !Gang.includes(g)).toList();
    return Shortfall.wouldHelp(supply.simulation(), pool, single);
  }

  private void shrinkIslands() {
    List<Island> islands = isLate() ? List.of() : Island.among(supply, queue.runs());
    if (islands.size() < 2) {
      return;
    }
    Set<Placement> together = new HashSet<>(placements());
    List<Integer> numbers = new ArrayList<>(counts);
    for (Island island : islands) {
      if (island.pools().stream().anyMatch(pool -> counts.get(pool) > 0)) {
        SchedulerPacking alone = new SchedulerPacking(this, island);
        // Pods that fare otherwise without the rest are tied to it, by affinity or spread.
        if (alone.faresAs(together)) {
          alone.shrink();
          island.pools().stream().forEach(pool -> numbers.set(pool, alone.counts.get(pool)));
        }
      }
    }
    if (!numbers.equals(counts)) {
      adopt(numbers);
    }
  }

  private List<Placement> placements() {
    return best.packed().placements().expand(Placement::new);
  }

  private boolean faresAs(Set<Placement> others) {
    Set<Pod> left = new HashSet<>();
    best.packed().leftovers().forEach(group -> left.addAll(group.pods()));
    return others.containsAll(placements())
        && others.stream().noneMatch(each -> left.contains(each.pod()));
  }

  private void shrink() {
    List<GrowableGroup> dearestFirst =
        supply.pools().stream()
            .sorted(
                Comparator.comparingInt((GrowableGroup pool) -> pool.group().priority())
                    .thenComparingDouble(pool -> -pool.price())
                    .thenComparingDouble(pool -> -OptionScores.worth(pool.allocatable())))
            .toList();
    List<Integer> before;
    do {
      before = counts;
      for (GrowableGroup pool : dearestFirst) {
        int present = counts.get(pool.index());
        if (present > 0 && !capped.get(pool.index()) && adopt(pool, present - 1)) {
          bisect(pool);
        }
      }
    } while (!counts.equals(before));
  }

  private void bisect(GrowableGroup pool) {
    int tooFew = -1;
    while (counts.get(pool.index()) - tooFew > 1) {
      int middle = (tooFew + counts.get(pool.index())) / 2;
      tooFew = adopt(pool, middle) ? tooFew : middle;
    }
  }

  private boolean adopt(GrowableGroup pool, int number) {
    List<Integer> numbers = new ArrayList<>(counts);
    numbers.set(pool.index(), number);
    return adopt(numbers);
  }

  /** Tries other numbers, and keeps them if the pods fare no worse. */
  private boolean adopt(List<Integer> numbers) {
    if (isLate() || failed.contains(numbers)) {
      return false;
    }
    try (Scheduler scheduler = open(numbers)) {
      Packed packed = queue.schedule(supply, scheduler, best.packed().leftovers().isEmpty());
      if (isLate() || !best.isCoveredBy(packed)) {
        failed.add(numbers);
        return false;
      }
      counts = numbers;
      best = best.with(packed, LowerBounds.NONE);
      for (int index : capped.stream().toArray()) {
        capped.set(index, wouldHelp(supply.pools().get(index), packed));
      }
      return true;
    }
  }
}
