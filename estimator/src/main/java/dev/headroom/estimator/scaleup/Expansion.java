package dev.headroom.estimator.scaleup;

import dev.headroom.core.Labels;
import dev.headroom.estimator.internal.Blueprint;
import dev.headroom.estimator.internal.Packed;
import dev.headroom.estimator.internal.PackingAttempt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One group's growth in one packing, for as many of some pods as it can take. */
final class Expansion {
  private final Inventory inventory;
  private final Pool pool;
  private final PackingAttempt packing;
  private final Allowance allowance;
  private final boolean balances;
  private final int firstNode;
  private int charged;
  private boolean metLimit;
  private @Nullable Waiting alternativesFor;
  private List<Pool> alternatives = List.of();

  /**
   * Starts from the nodes that a packing has.
   *
   * @param allowance what is left with those nodes charged; it is not changed
   * @param balances whether pods that spread take turns among groups that are as good as this one
   */
  Expansion(
      Inventory inventory,
      Pool pool,
      PackingAttempt packing,
      Allowance allowance,
      boolean balances) {
    this.inventory = inventory;
    this.pool = pool;
    this.packing = packing;
    this.allowance = new Allowance(allowance);
    this.balances = balances;
    this.firstNode = packing.opened().size();
    this.charged = firstNode;
  }

  /** See {@link Waiting#place}. */
  List<@Nullable Waiting> place(List<Waiting> ordered) {
    return Waiting.place(ordered, packing, this::supply);
  }

  /** Returns whether a pod wanted a node that a limit forbade. */
  boolean metLimit() {
    return metLimit;
  }

  List<Packed.Opened> opened() {
    return packing.opened().subList(firstNode, packing.opened().size());
  }

  private List<Blueprint> supply(Waiting pods) {
    while (charged < packing.opened().size()) {
      allowance.charge(inventory.poolOf(packing.opened().get(charged++)));
    }
    if (allowance.room(pool) == 0) {
      metLimit = true;
      return List.of();
    }
    if (pods.spreadKeys().isEmpty()) {
      return List.of(pool.blueprint());
    }
    if (!pods.equals(alternativesFor)
        || alternatives.stream().anyMatch(each -> allowance.room(each) == 0)) {
      alternativesFor = pods;
      alternatives = onePerDomain(pods);
    }
    return alternatives.stream()
        .sorted(Comparator.comparingInt(each -> turnOf(each)))
        .map(Pool::blueprint)
        .toList();
  }

  private int turnOf(Pool other) {
    boolean asGood =
        other.allocatable().equals(pool.allocatable())
            && other.price() == pool.price()
            && other.group().priority() == pool.group().priority();
    return balances && asGood ? allowance.size(other) : Integer.MAX_VALUE;
  }

  /**
   * Returns this group, then the one most like it in each other domain. Without those, spread would
   * end every option after a few pods.
   */
  private List<Pool> onePerDomain(Waiting pods) {
    double worth = OptionScores.worth(pool.allocatable());
    Set<Labels> domains = new HashSet<>();
    List<Pool> chosen = new ArrayList<>();
    List<Pool> ranked =
        pods.pools().stream()
            .mapToObj(inventory.pools()::get)
            .filter(other -> allowance.room(other) > 0)
            .sorted(
                Comparator.comparing((Pool other) -> other.index() != pool.index())
                    .thenComparingDouble(
                        o -> Math.abs((double) o.group().priority() - pool.group().priority()))
                    .thenComparingDouble(o -> Math.abs(OptionScores.worth(o.allocatable()) - worth))
                    .thenComparingDouble(Pool::price))
            .toList();
    for (Pool other : ranked) {
      if (domains.add(other.labels().only(pods.spreadKeys()::contains))) {
        chosen.add(other);
      }
    }
    return chosen;
  }
}
