package dev.headroom.estimator.scaledown.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.eviction.BudgetAccount;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.snapshot.internal.state.Journal;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The disruption budgets, as one plan spends and refills them. */
public final class BudgetLedger {
  /**
   * What draining one node would do to the budgets.
   *
   * @param blocked the first budget's refusal, if there is one
   */
  public record Charge(
      Optional<Blocked> blocked, Map<DisruptionBudget, BudgetAccount.Granted> granted) {}

  private final Journal journal;
  private final boolean refills;
  private final Map<DisruptionBudget, BudgetAccount> accounts = new HashMap<>();
  private final Object2IntOpenHashMap<DisruptionBudget> starting = new Object2IntOpenHashMap<>();

  public BudgetLedger(Simulation simulation, List<DrainCandidate> all, boolean refills) {
    this.journal = simulation.state().journal();
    this.refills = refills;
    all.forEach(
        node ->
            node.evictions()
                .forEach(
                    (budget, pods) ->
                        starting.addTo(
                            budget, (int) pods.stream().filter(PodLifecycle::isStarting).count())));
  }

  public Charge quote(DrainCandidate node) {
    Map<DisruptionBudget, BudgetAccount.Granted> granted = new LinkedHashMap<>();
    for (Map.Entry<DisruptionBudget, List<Pod>> each : node.evictions().entrySet()) {
      DisruptionBudget budget = each.getKey();
      BudgetAccount.Outcome outcome =
          accounts
              .computeIfAbsent(budget, BudgetAccount::of)
              .evict(each.getValue(), refills, starting.getInt(budget));
      if (outcome instanceof BudgetAccount.Refused refused) {
        String reason = "disruption budget " + nameOf(budget) + " " + refused.reason();
        return new Charge(
            Optional.of(new Blocked(node.name(), Cause.DISRUPTION_BUDGET, reason, refused.waits())),
            Map.of());
      }
      granted.put(budget, (BudgetAccount.Granted) outcome);
    }
    return new Charge(Optional.empty(), granted);
  }

  /** Spends the budgets, until the latest open fork is reverted. */
  public void pay(Charge charge) {
    charge
        .granted()
        .forEach(
            (budget, granted) -> {
              BudgetAccount before = requireNonNull(accounts.put(budget, granted.after()));
              journal.record(() -> accounts.put(budget, before));
            });
  }

  static String nameOf(DisruptionBudget budget) {
    return budget.namespace() + "/" + budget.name();
  }
}
