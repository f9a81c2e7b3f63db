package dev.headroom.estimator.internal.preemption;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.collections.api.map.primitive.MutableObjectIntMap;
import org.eclipse.collections.impl.block.factory.HashingStrategies;
import org.eclipse.collections.impl.map.mutable.primitive.ObjectIntHashMapWithHashingStrategy;
import org.jspecify.annotations.Nullable;

/** The preemptions made in one simulation. Reverting a fork takes those made in it back. */
public final class Preemptions {
  private final ClusterSnapshot snapshot;
  private final DeltaState state;
  private final Profile profile;
  private final List<Preemption> made = new ArrayList<>();
  private final MutableObjectIntMap<DisruptionBudget> spent = countsByBudget();

  private int firstSlot;

  public Preemptions(ClusterSnapshot snapshot, Profile profile) {
    this.snapshot = snapshot;
    this.state = snapshot.unwrap(DeltaState.class).orElseThrow();
    this.profile = profile;
  }

  /** Returns why a pod may evict nobody, or null if it may. */
  public @Nullable String ineligibility(Pod pod) {
    if (!pod.spec().preempts()) {
      return "not eligible due to preemptionPolicy=Never.";
    }
    return profile.hasPreemption(pod) ? null : "the scheduler runs without " + Profile.PREEMPTION;
  }

  /** Returns whether a pod may preempt, and some pod is of lower priority. O(nodes). */
  public boolean mayHelp(Pod pod) {
    if (ineligibility(pod) != null) {
      return false;
    }
    Occupancy occupancy = Occupancy.of(state);
    return IntStream.range(0, state.slotLimit())
        .anyMatch(slot -> occupancy.lowestPriority(slot) < pod.spec().priority());
  }

  /** Takes the victims away. Lower pods lose their nominations to the node. */
  public void carryOut(Preemption preemption) {
    DisruptionBudgetIndex budgets = Occupancy.of(state).budgets();
    List<DisruptionBudget> charged = new ArrayList<>();
    for (Pod victim : preemption.victims()) {
      snapshot.removePod(victim.namespace(), victim.name());
      if (!victim.status().unready() && !victim.status().terminating()) {
        charged.addAll(Occupants.charged(victim, budgets));
      }
    }
    for (Pod nominated : state.nominations().all()) {
      if (nominated.status().nominatedNode().equals(preemption.node())
          && nominated.spec().priority() < preemption.pod().spec().priority()) {
        snapshot.clearNomination(nominated.namespace(), nominated.name());
      }
    }
    made.add(preemption);
    charged.forEach(budget -> spent.addToValue(budget, 1));
    state
        .journal()
        .record(
            () -> {
              made.remove(made.size() - 1);
              charged.forEach(budget -> spent.addToValue(budget, -1));
            });
  }

  /** Makes the search for victims begin at a slot, so that other nodes win its ties. */
  public void beginAt(int slot) {
    firstSlot = slot;
  }

  int firstSlot() {
    return firstSlot;
  }

  /** Returns those that stand, in their order, as a view. */
  public List<Preemption> made() {
    return made;
  }

  /** Returns how many disruptions a budget allows once its controller has seen the victims go. */
  int allowance(DisruptionBudget budget) {
    return budget.disruptionsAllowed() - (spent.isEmpty() ? 0 : spent.get(budget));
  }

  /** A budget's own hash code reads its whole selector. */
  static MutableObjectIntMap<DisruptionBudget> countsByBudget() {
    return new ObjectIntHashMapWithHashingStrategy<>(HashingStrategies.identityStrategy());
  }

  DeltaState state() {
    return state;
  }

  PodCheck prepare(Pod pod) {
    return profile.prepare(snapshot, pod);
  }
}
