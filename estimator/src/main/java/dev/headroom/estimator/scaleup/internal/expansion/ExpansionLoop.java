package dev.headroom.estimator.scaleup.internal.expansion;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.SizeOrder;
import dev.headroom.estimator.internal.scheduling.Workers;
import dev.headroom.estimator.scaleup.Decision;
import dev.headroom.estimator.scaleup.Expander;
import dev.headroom.estimator.scaleup.ExpansionOption;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Places pods on the nodes that there are, then grows the best group, again and again. */
public final class ExpansionLoop {
  private final NodeSupply supply;
  private final List<Expander> chain;
  private final ExpanderChain expanders;
  private final Workers workers;
  private final boolean balances;
  private final List<Decision> decisions = new ArrayList<>();

  /** See {@link Expansion} for {@code balances}. */
  public ExpansionLoop(NodeSupply supply, List<Expander> chain, Workers workers, boolean balances) {
    this.supply = supply;
    this.chain = chain;
    this.expanders = new ExpanderChain(chain);
    this.workers = workers;
    this.balances = balances;
  }

  /** Returns a loop like this one for other groups. */
  public ExpansionLoop among(NodeSupply other) {
    return new ExpansionLoop(other, chain, workers, balances);
  }

  /** Returns the decisions of every run so far. */
  public List<Decision> decisions() {
    return List.copyOf(decisions);
  }

  /** Returns pods in the order in which they look for the room that there is. */
  public List<PendingPods> inOrder(List<PodGroup> groups) {
    Resources largest =
        Stream.concat(
                supply.pools().stream().map(GrowableGroup::allocatable),
                Arrays.stream(supply.slots())
                    .mapToObj(slot -> supply.simulation().at(slot).node().allocatable()))
            .distinct()
            .reduce(Resources.NONE, Resources::max);
    return PendingPods.neediestFirst(
        SizeOrder.largestFirst(PendingPods.of(groups, supply), PendingPods::group, largest));
  }

  /** Places pods in a packing that may have new nodes already, and returns those that are left. */
  public List<PodGroup> run(Scheduler scheduler, List<PodGroup> groups) {
    if (groups.stream().noneMatch(Gang::includes)) {
      return rounds(scheduler, groups);
    }
    // A round tries one group on the pods that suit it, but a gang may need several groups at once.
    // So gangs grow the groups themselves, after the pods of higher priority.
    NodeSource source = new DirectGrowth(supply, scheduler, groups);
    SortedMap<Integer, List<PodGroup>> gangs = new TreeMap<>(Comparator.reverseOrder());
    for (List<PodGroup> gang : Gang.among(groups).values()) {
      int priority = gang.stream().mapToInt(ExpansionLoop::priority).max().orElseThrow();
      gangs.computeIfAbsent(priority, unused -> new ArrayList<>()).addAll(gang);
    }
    List<PodGroup> others = groups.stream().filter(each -> !Gang.includes(each)).toList();
    List<PodGroup> left = new ArrayList<>();
    for (Map.Entry<Integer, List<PodGroup>> band : gangs.entrySet()) {
      List<PodGroup> later = new ArrayList<>();
      List<PodGroup> sooner = new ArrayList<>();
      others.forEach(each -> (priority(each) > band.getKey() ? sooner : later).add(each));
      later.addAll(0, rounds(scheduler, sooner));
      others = later;
      left.addAll(scheduler.place(new PodQueue(ordered(band.getValue())), source));
    }
    int placed = scheduler.placements().size();
    List<PodGroup> all = new ArrayList<>(rounds(scheduler, others));
    boolean changed = scheduler.placements().size() > placed;
    all.addAll(changed ? scheduler.place(new PodQueue(left), source) : left);
    return all;
  }

  private static int priority(PodGroup group) {
    return group.pods().get(0).spec().priority();
  }

  /** Gangs keep their order, and each has its neediest members first. */
  private List<PodGroup> ordered(List<PodGroup> members) {
    Map<Gang.Id, List<PodGroup>> sorted =
        Gang.among(inOrder(members).stream().map(PendingPods::group).toList());
    return Gang.among(members).keySet().stream()
        .flatMap(id -> requireNonNull(sorted.get(id)).stream())
        .toList();
  }

  private List<PodGroup> rounds(Scheduler scheduler, List<PodGroup> groups) {
    List<PendingPods> ordered = inOrder(groups);
    List<PendingPods> waiting = PendingPods.place(ordered, ordered, scheduler, NodeSource.NONE);
    @Nullable ExpansionTrial[] trials = new ExpansionTrial[supply.pools().size()];
    while (!waiting.isEmpty() && !supply.simulation().deadline().isSpent()) {
      RemainingGrowth remaining = supply.remainingAfter(scheduler.opened());
      tryGroups(trials, waiting, remaining);
      Map<String, String> reasons = new HashMap<>();
      GrowableGroup winner = choose(trials, reasons);
      if (winner == null) {
        break;
      }
      ExpansionTrial trial = requireNonNull(trials[winner.index()]);
      Expansion expansion = new Expansion(supply, winner, scheduler, remaining, balances);
      waiting = expansion.place(waiting, trial.ordered());
      waiting = afterRetrying(waiting, expansion.opened(), scheduler);
      if (expansion.opened().isEmpty()) {
        // The trial was from an earlier round, and pods placed since have spoilt it.
        Arrays.fill(trials, null);
      } else {
        decisions.add(decision(winner, trials, remaining, reasons));
      }
    }
    return waiting.stream().map(PendingPods::group).toList();
  }

  /**
   * Pods that a round did not offer may have been waiting for those that it placed, or may fit the
   * nodes that it opened in other groups.
   */
  private List<PendingPods> afterRetrying(
      List<PendingPods> waiting, List<Packed.Opened> opened, Scheduler scheduler) {
    BitSet grown = new BitSet();
    opened.forEach(node -> grown.set(supply.poolOf(node).index()));
    List<PendingPods> hopeful =
        waiting.stream()
            .filter(each -> each.mayBeLifted() || each.pools().intersects(grown))
            .toList();
    return PendingPods.place(waiting, hopeful, scheduler, NodeSource.NONE);
  }

  /** Brings each group's trial up to date. Those that no round has touched are not run again. */
  private void tryGroups(
      @Nullable ExpansionTrial[] trials, List<PendingPods> waiting, RemainingGrowth remaining) {
    Simulation simulation = supply.simulation();
    ExpansionTrial.Setting setting =
        new ExpansionTrial.Setting(supply, IntList.of(simulation.slots()), remaining, balances);
    List<List<PendingPods>> offers =
        Stream.<List<PendingPods>>generate(ArrayList::new).limit(trials.length).toList();
    waiting.forEach(each -> each.pools().stream().forEach(pool -> offers.get(pool).add(each)));
    List<GrowableGroup> stale = new ArrayList<>();
    List<Function<Simulation, ExpansionTrial>> tasks = new ArrayList<>();
    for (GrowableGroup pool : supply.pools()) {
      List<PendingPods> offered = offers.get(pool.index());
      ExpansionTrial earlier = trials[pool.index()];
      if (offered.isEmpty() || remaining.room(pool) == 0) {
        trials[pool.index()] = null;
      } else if (earlier == null || !earlier.stillHolds(offered, remaining.room(pool))) {
        stale.add(pool);
        tasks.add(own -> ExpansionTrial.run(own, setting, pool, offered));
      }
    }
    List<ExpansionTrial> results = workers.run(simulation, tasks);
    for (int i = 0; i < results.size(); i++) {
      trials[stale.get(i).index()] = results.get(i);
    }
  }

  private @Nullable GrowableGroup choose(
      @Nullable ExpansionTrial[] trials, Map<String, String> reasons) {
    boolean anyGrowsItself =
        Arrays.stream(trials).anyMatch(trial -> trial != null && trial.growsItself());
    Map<ExpansionOption, GrowableGroup> options = new LinkedHashMap<>();
    for (GrowableGroup pool : supply.pools()) {
      ExpansionTrial trial = trials[pool.index()];
      if (trial != null && trial.option() != null && trial.growsItself() == anyGrowsItself) {
        options.put(trial.option(), pool);
      }
    }
    return options.isEmpty()
        ? null
        : options.get(expanders.choose(List.copyOf(options.keySet()), reasons));
  }

  private Decision decision(
      GrowableGroup winner,
      @Nullable ExpansionTrial[] trials,
      RemainingGrowth remaining,
      Map<String, String> reasons) {
    List<Decision.Rejection> rejected = new ArrayList<>();
    for (GrowableGroup pool : supply.pools()) {
      ExpansionTrial trial = trials[pool.index()];
      String lost = reasons.get(pool.group().name());
      if (lost != null && trial != null) {
        rejected.add(new Decision.Rejection(pool.group(), trial.option(), lost));
      } else if (pool.index() != winner.index()) {
        List<ReachedLimit> reached = remaining.reached(pool);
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
