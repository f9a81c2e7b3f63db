package dev.headroom.estimator.scaleup;

import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.internal.Tally;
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
record Trial(
    List<Waiting> offered,
    List<Waiting> ordered,
    @Nullable ExpansionOption option,
    boolean growsItself) {
  /**
   * What all the trials of a round start from.
   *
   * @param slots the nodes that there are
   */
  record Setting(Inventory inventory, IntList slots, Allowance allowance, boolean balances) {}

  /** Runs on any simulation that is in the round's state, and leaves it so. */
  static Trial run(Simulation simulation, Setting setting, Pool pool, List<Waiting> offered) {
    // The nodes that there are have refused these pods already, and only some refusals are lifted.
    int[] slots =
        offered.stream().anyMatch(Waiting::mayRelent) ? setting.slots().toIntArray() : new int[0];
    List<Waiting> ordered = Waiting.largestFirst(offered, pool.allocatable());
    while (true) {
      try (PackingAttempt packing = new PackingAttempt(simulation, slots)) {
        Expansion expansion =
            new Expansion(
                setting.inventory(), pool, packing, setting.allowance(), setting.balances());
        List<@Nullable Waiting> left = expansion.place(ordered);
        List<Waiting> better = expansion.metLimit() ? Waiting.neediestFirst(ordered) : ordered;
        if (better.equals(ordered)) {
          ExpansionOption option =
              packing.opened().isEmpty()
                  ? null
                  : option(setting.inventory(), pool, packing.opened(), ordered, left);
          return new Trial(offered, ordered, option, packing.opened(pool.blueprint()) > 0);
        }
        ordered = better;
      }
    }
  }

  private static ExpansionOption option(
      Inventory inventory,
      Pool pool,
      List<Packed.Opened> opened,
      List<Waiting> before,
      List<@Nullable Waiting> after) {
    Tally requested = new Tally();
    int pods = 0;
    for (int i = 0; i < before.size(); i++) {
      Waiting rest = after.get(i);
      int placed = before.get(i).count() - (rest == null ? 0 : rest.count());
      if (placed > 0) {
        requested.add(before.get(i).spec().requests(), placed);
      }
      pods += placed;
    }
    Tally allocatable = new Tally();
    Allowance counts = inventory.allowanceAfter(opened);
    for (Pool each : inventory.pools()) {
      if (counts.opened(each) > 0) {
        allocatable.add(each.allocatable(), counts.opened(each));
      }
    }
    return new ExpansionOption(
        pool.group(),
        opened.size(),
        pods,
        requested.total(),
        allocatable.total(),
        inventory.costOf(opened));
  }

  /** Returns whether running it again would give the same option. */
  boolean stillHolds(List<Waiting> nowOffered, int room) {
    return option != null
        && option.newNodes() <= room
        && offered.equals(nowOffered)
        && offered.stream().noneMatch(Waiting::mayRelent);
  }
}
