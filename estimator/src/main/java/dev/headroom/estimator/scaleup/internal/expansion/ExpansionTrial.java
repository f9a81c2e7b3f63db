package dev.headroom.estimator.scaleup.internal.expansion;

import dev.headroom.estimator.internal.ResourceSum;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.SizeOrder;
import dev.headroom.estimator.scaleup.ExpansionOption;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Expansion} that was tried and undone.
 *
 * @param offered the pods that it was tried on
 * @param ordered the same pods, in the order that was used
 * @param option what came of it, or null if it opened no node
 * @param growsItself whether one of the nodes is the group's own
 */
record ExpansionTrial(
    List<PendingPods> offered,
    List<PendingPods> ordered,
    @Nullable ExpansionOption option,
    boolean growsItself) {
  /**
   * What all the trials of a round start from.
   *
   * @param slots the nodes that there are
   */
  record Setting(NodeSupply supply, IntList slots, RemainingGrowth remaining, boolean balances) {}

  /** Runs on any simulation that is in the round's state, and leaves it so. */
  static ExpansionTrial run(
      Simulation simulation, Setting setting, GrowableGroup pool, List<PendingPods> offered) {
    if (simulation.deadline().isSpent()) {
      return new ExpansionTrial(offered, offered, null, false);
    }
    // The nodes that there are have refused these pods already, and only some refusals are lifted.
    int[] slots =
        offered.stream().anyMatch(PendingPods::mayBeLifted)
            ? setting.slots().toIntArray()
            : new int[0];
    List<PendingPods> ordered =
        SizeOrder.largestFirst(offered, PendingPods::group, pool.allocatable());
    while (true) {
      try (Scheduler scheduler = Scheduler.firstFit(simulation, slots)) {
        Expansion expansion =
            new Expansion(
                setting.supply(), pool, scheduler, setting.remaining(), setting.balances());
        expansion.place(List.of(), ordered);
        List<PendingPods> better =
            expansion.metLimit() ? PendingPods.neediestFirst(ordered) : ordered;
        if (better.equals(ordered)) {
          ExpansionOption option =
              scheduler.opened().isEmpty() ? null : option(setting.supply(), pool, scheduler);
          return new ExpansionTrial(
              offered, ordered, option, scheduler.opened(pool.blueprint()) > 0);
        }
        ordered = better;
      }
    }
  }

  private static ExpansionOption option(
      NodeSupply supply, GrowableGroup pool, Scheduler scheduler) {
    ResourceSum requested = new ResourceSum();
    scheduler
        .placements()
        .slices()
        .forEach(
            slice ->
                requested.add(slice.pods().get(slice.first()).spec().requests(), slice.count()));
    List<Packed.Opened> opened = scheduler.opened();
    ResourceSum allocatable = new ResourceSum();
    supply.pools().stream()
        .filter(each -> scheduler.opened(each.blueprint()) > 0)
        .forEach(each -> allocatable.add(each.allocatable(), scheduler.opened(each.blueprint())));
    return new ExpansionOption(
        pool.group(),
        opened.size(),
        scheduler.placements().size(),
        requested.total(),
        allocatable.total(),
        supply.costOf(opened));
  }

  /** Returns whether running it again would give the same option. */
  boolean stillHolds(List<PendingPods> nowOffered, int room) {
    return option != null
        && option.newNodes() <= room
        && offered.equals(nowOffered)
        && offered.stream().noneMatch(PendingPods::mayBeLifted);
  }
}
