package dev.headroom.estimator.scaleup.internal.expansion;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Labels;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One group's growth in one packing, for as many of some pods as it can take. */
final class Expansion {
  private final NodeSupply supply;
  private final GrowableGroup pool;
  private final Scheduler scheduler;
  private final RemainingGrowth remaining;
  private final boolean balances;
  private final int firstNode;
  private int charged;
  private boolean metLimit;
  private @Nullable PendingPods alternativesFor;
  private List<GrowableGroup> alternatives = List.of();

  /**
   * Starts from the nodes that a packing has.
   *
   * @param remaining what is left with those nodes charged; it is not changed
   * @param balances whether pods that spread take turns among groups that are as good as this one
   */
  Expansion(
      NodeSupply supply,
      GrowableGroup pool,
      Scheduler scheduler,
      RemainingGrowth remaining,
      boolean balances) {
    this.supply = supply;
    this.pool = pool;
    this.scheduler = scheduler;
    this.remaining = new RemainingGrowth(remaining);
    this.balances = balances;
    this.firstNode = scheduler.opened().size();
    this.charged = firstNode;
  }

  /** See {@link PendingPods#place}. */
  List<PendingPods> place(List<PendingPods> all, List<PendingPods> offered) {
    Map<PodGroup, PendingPods> byGroup =
        offered.stream().collect(Collectors.toMap(PendingPods::group, each -> each));
    return PendingPods.place(
        all, offered, scheduler, entry -> offer(requireNonNull(byGroup.get(entry))));
  }

  /** Returns whether a pod wanted a node that a limit forbade. */
  boolean metLimit() {
    return metLimit;
  }

  List<Packed.Opened> opened() {
    return scheduler.opened().subList(firstNode, scheduler.opened().size());
  }

  private List<Blueprint> offer(PendingPods pods) {
    while (charged < scheduler.opened().size()) {
      remaining.charge(supply.poolOf(scheduler.opened().get(charged++)));
    }
    if (remaining.room(pool) == 0) {
      metLimit = true;
      return List.of();
    }
    if (pods.spreadKeys().isEmpty()) {
      return List.of(pool.blueprint());
    }
    if (!pods.equals(alternativesFor)
        || alternatives.stream().anyMatch(each -> remaining.room(each) == 0)) {
      alternativesFor = pods;
      alternatives = onePerDomain(pods);
    }
    return alternatives.stream()
        .sorted(Comparator.comparingInt(each -> turnOf(each)))
        .map(GrowableGroup::blueprint)
        .toList();
  }

  private int turnOf(GrowableGroup other) {
    boolean asGood =
        other.allocatable().equals(pool.allocatable())
            && other.price() == pool.price()
            && other.group().priority() == pool.group().priority();
    return balances && asGood ? remaining.size(other) : Integer.MAX_VALUE;
  }

  /**
   * Returns this group, then the one most like it in each other domain. Without those, spread would
   * end every option after a few pods.
   */
  private List<GrowableGroup> onePerDomain(PendingPods pods) {
    double worth = OptionScores.worth(pool.allocatable());
    Set<Labels> domains = new HashSet<>();
    List<GrowableGroup> chosen = new ArrayList<>();
    List<GrowableGroup> ranked =
        pods.pools().stream()
            .mapToObj(supply.pools()::get)
            .filter(other -> remaining.room(other) > 0)
            .sorted(
                Comparator.comparing((GrowableGroup other) -> other.index() != pool.index())
                    .thenComparingDouble(
                        o -> Math.abs((double) o.group().priority() - pool.group().priority()))
                    .thenComparingDouble(o -> Math.abs(OptionScores.worth(o.allocatable()) - worth))
                    .thenComparingDouble(GrowableGroup::price))
            .toList();
    for (GrowableGroup other : ranked) {
      if (domains.add(other.labels().only(pods.spreadKeys()::contains))) {
        chosen.add(other);
      }
    }
    return chosen;
  }
}
