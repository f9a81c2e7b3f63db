package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.DisruptionRule;
import dev.headroom.estimator.internal.eviction.BudgetAccount;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A PodDisruptionBudget as its pods come and go. Mirrors {@code pkg/controller/disruption}, and the
 * eviction API's use of it.
 */
final class Budget {

  final DisruptionBudget status;
  private final @Nullable DisruptionRule rule;
  private final Set<Reconciler> owners = new HashSet<>();
  private int expected;
  private int healthyAtFirst;

  /** The kind of a pod's controller that may have no scale for the rule to go by, or empty. */
  private String unscaled = "";

  int healthy;

  Budget(DisruptionBudget status, ClusterObjects objects) {
    this.status = status;
    this.rule = objects.find(DisruptionRule.class, status.namespace(), status.name()).orElse(null);
  }

  /** Counts a pod that it selects at the start. */
  void count(Replica replica) {
    healthy += replica.isReady() ? 1 : 0;
    healthyAtFirst = healthy;
    Reconciler owner = replica.owner;
    if (owner != null && owners.add(owner)) {
      expected += owner.wanted();
      String kind = owner.id.kind();
      unscaled =
          Controller.KINDS.contains(kind) && !kind.equals(Controller.DAEMON_SET) ? unscaled : kind;
    }
  }

  String id() {
    return status.namespace() + "/" + status.name();
  }

  /** Without the rule, the status tells how many pods it could spare at first. */
  private int desired() {
    return rule == null
        ? healthyAtFirst - BudgetAccount.of(status).margin()
        : rule.desiredHealthy(expected);
  }

  /** Returns whether its controller cannot work out how many pods to expect, and so allows none. */
  private boolean isFrozen() {
    return rule != null
        && (rule.ofUnavailable() || rule.amount().percent())
        && (expected == 0
            || unscaled.equals(Controller.DAEMON_SET)
            || unscaled.equals("Job")
            || (!unscaled.isEmpty() && status.disruptionsAllowed() == 0));
  }

  boolean allows(Replica replica) {
    if (!replica.isReady()
        && (status.alwaysEvictsUnready() || (healthy >= desired() && desired() > 0))) {
      return true;
    }
    return healthy > desired() && !isFrozen();
  }

  /** Returns whether it would refuse even if all its pods were ready. */
  boolean isShut() {
    return isFrozen() || desired() >= Math.max(expected, healthyAtFirst);
  }

  String refusal() {
    String name = "budget " + id() + (rule == null ? "" : " (" + rule + ")");
    if (isFrozen()) {
      return name + " allows no eviction, as its pods have no controller with a number of replicas";
    }
    return isShut()
        ? name + " allows no eviction even with every pod ready"
        : "%s has %s ready %s, and wants to keep %s"
            .formatted(name, healthy, healthy == 1 ? "pod" : "pods", desired());
  }
}
