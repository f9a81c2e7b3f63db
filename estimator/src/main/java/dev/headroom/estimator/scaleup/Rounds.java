package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PackingAttempt;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.estimator.internal.SizeOrder;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Places pods on the nodes that there are, then grows the best group, again and again. */
final class Rounds {
  private final Inventory inventory;
  private final ExpanderChain expanders;
  private final Workers workers;
  private final boolean balances;
  private final List<Decision> decisions = new ArrayList<>();

  /** See {@link Expansion} for {@code balances}. */
  Rounds(Inventory inventory, ExpanderChain expanders, Workers workers, boolean balances) {
    this.inventory = inventory;
    this.expanders = expanders;
    this.workers = workers;
    this.balances = balances;
  }

  /** Returns the decisions of every run so far. */
  List<Decision> decisions() {
    return List.copyOf(decisions);
  }

  /** Places pods in a packing that may have new nodes already, and returns those that are left. */
  List<PodGroup> run(PackingAttempt packing, List<PodGroup> groups) {
    Resources largest =
        Stream.concat(
                inventory.pools().stream().map(Pool::allocatable),
                Arrays.stream(inventory.slots())
                    .mapToObj(slot -> inventory.simulation().at(slot).node().allocatable()))
            .distinct()
            .reduce(Resources.NONE, Resources::max);
    List<Waiting> ordered =
        Waiting.neediestFirst(Waiting.of(SizeOrder.largestFirst(groups, largest), inventory));
    List<Waiting> waiting =
        after(ordered, ordered, Waiting.place(ordered, packing, pods -> List.of()));
    @Nullable Trial[] trials = new Trial[inventory.pools().size()];
    while (!waiting.isEmpty() && !inventory.simulation().budget().isSpent()) {
      Allowance allowance = inventory.allowanceAfter(packing.opened());
      tryGroups(trials, waiting, allowance);
      Map<String, String> reasons = new HashMap<>();
      Pool winner = choose(trials, reasons);
      if (winner == null) {
        break;
      }
      Trial trial = requireNonNull(trials[winner.index()]);
      Expansion expansion = new Expansion(inventory, winner, packing, allowance, balances);
      waiting = after(waiting, trial.ordered(), expansion.place(trial.ordered()));
      waiting = afterRetrying(waiting, expansion.opened(), packing);
      if (expansion.opened().isEmpty()) {
        // The trial was from an earlier round, and pods placed since have spoilt it.
        Arrays.fill(trials, null);
      } else {
        decisions.add(decision(winner, trials, allowance, reasons));
      }
    }
    return waiting.stream().map(Waiting::group).toList();
  }

  /**
   * Pods that a round did not offer may have been waiting for those that it placed, or may fit the
   * nodes that it opened in other groups.
   */
  private List<Waiting> afterRetrying(
      List<Waiting> waiting, List<Packed.Opened> opened, PackingAttempt packing) {
    BitSet grown = new BitSet();
    opened.forEach(node -> grown.set(inventory.poolOf(node).index()));
    List<Waiting> hopeful =
        waiting.stream()
            .filter(each -> each.mayRelent() || each.pools().intersects(grown))
            .toList();
    return after(waiting, hopeful, Waiting.place(hopeful, packing, pods -> List.of()));
  }

  /** Returns all the pods in their order, with those that were offered cut down to what is left. */
  private static List<Waiting> after(
      List<Waiting> all, List<Waiting> offered, List<@Nullable Waiting> left) {
    Map<PodGroup, @Nullable Waiting> changed = new HashMap<>();
    for (int i = 0; i < offered.size(); i++) {
      changed.put(offered.get(i).group(), left.get(i));
    }
    List<Waiting> remaining = new ArrayList<>();
    for (Waiting each : all) {
      Waiting rest = changed.getOrDefault(each.group(), each);
      if (rest != null) {
        remaining.add(rest);
      }
    }
    return remaining;
  }

  /** Brings each group's trial up to date. Those that no round has touched are not run again. */
  private void tryGroups(@Nullable Trial[] trials, List<Waiting> waiting, Allowance allowance) {
    Simulation simulation = inventory.simulation();
    Trial.Setting setting =
        new Trial.Setting(inventory, IntList.of(simulation.slots()), allowance, balances);
    List<List<Waiting>> offers =
        Stream.<List<Waiting>>generate(ArrayList::new).limit(trials.length).toList();
    waiting.forEach(each -> each.pools().stream().forEach(pool -> offers.get(pool).add(each)));
    List<Pool> stale = new ArrayList<>();
    List<Function<Simulation, Trial>> tasks = new ArrayList<>();
    for (Pool pool : inventory.pools()) {
      List<Waiting> offered = offers.get(pool.index());
      Trial earlier = trials[pool.index()];
      if (offered.isEmpty() || allowance.room(pool) == 0) {
        trials[pool.index()] = null;
      } else if (earlier == null || !earlier.stillHolds(offered, allowance.room(pool))) {
        stale.add(pool);
        tasks.add(own -> Trial.run(own, setting, pool, offered));
      }
    }
    List<Trial> results = workers.run(simulation, tasks);
    for (int i = 0; i < results.size(); i++) {
      trials[stale.get(i).index()] = results.get(i);
    }
  }

  private @Nullable Pool choose(@Nullable Trial[] trials, Map<String, String> reasons) {
    boolean anyGrowsItself =
        Arrays.stream(trials).anyMatch(trial -> trial != null && trial.growsItself());
    Map<ExpansionOption, Pool> options = new LinkedHashMap<>();
    for (Pool pool : inventory.pools()) {
      Trial trial = trials[pool.index()];
      if (trial != null && trial.option() != null && trial.growsItself() == anyGrowsItself) {
        options.put(trial.option(), pool);
      }
    }
    return options.isEmpty()
        ? null
        : options.get(expanders.choose(List.copyOf(options.keySet()), reasons));
  }

  private Decision decision(
      Pool winner, @Nullable Trial[] trials, Allowance allowance, Map<String, String> reasons) {
    List<Decision.Rejection> rejected = new ArrayList<>();
    for (Pool pool : inventory.pools()) {
      Trial trial = trials[pool.index()];
      String lost = reasons.get(pool.group().name());
      if (lost != null && trial != null) {
        rejected.add(new Decision.Rejection(pool.group(), trial.option(), lost));
      } else if (pool.index() != winner.index()) {
        List<ReachedLimit> reached = allowance.reached(pool);
        String reason =
            reached.isEmpty()
                ? "its nodes take none of the pods that are left"
                : reached.get(0).description();
        rejected.add(new Decision.Rejection(pool.group(), null, reason));
      }
    }
    return new Decision(requireNonNull(requireNonNull(trials[winner.index()]).option()), rejected);
  }
}
