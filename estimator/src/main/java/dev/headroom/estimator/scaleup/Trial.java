package dev.headroom.estimator.scaleup;

import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.Simulation;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    Map<String, Double> requested = new HashMap<>();
    int pods = 0;
    for (int i = 0; i < before.size(); i++) {
      Waiting rest = after.get(i);
      int placed = before.get(i).count() - (rest == null ? 0 : rest.count());
      add(requested, before.get(i).spec().requests(), placed);
      pods += placed;
    }
    Map<String, Double> allocatable = new HashMap<>();
    Allowance counts = inventory.allowanceAfter(opened);
    inventory.pools().forEach(each -> add(allocatable, each.allocatable(), counts.opened(each)));
    return new ExpansionOption(
        pool.group(),
        opened.size(),
        pods,
        saturated(requested),
        saturated(allocatable),
        inventory.costOf(opened));
  }

  private static void add(Map<String, Double> sums, Resources each, int times) {
    for (int i = 0; times > 0 && i < each.size(); i++) {
      sums.merge(each.name(i), (double) each.amount(i) * times, Double::sum);
    }
  }

  /** Many huge nodes may add up to more than a {@code long} holds. */
  private static Resources saturated(Map<String, Double> sums) {
    Resources resources = Resources.NONE;
    for (Map.Entry<String, Double> sum : sums.entrySet()) {
      resources = resources.with(sum.getKey(), sum.getValue().longValue());
    }
    return resources;
  }

  /** Returns whether running it again would give the same option. */
  boolean stillHolds(List<Waiting> nowOffered, int room) {
    return option != null
        && option.newNodes() <= room
        && offered.equals(nowOffered)
        && offered.stream().noneMatch(Waiting::mayRelent);
  }
}
