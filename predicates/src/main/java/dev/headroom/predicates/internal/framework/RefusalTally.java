package dev.headroom.predicates.internal.framework;

import dev.headroom.predicates.Reasons;
import dev.headroom.predicates.Refusal;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every refusal of some nodes, a constraint at a time. A node is counted under the first constraint
 * that refuses it, as in the scheduler, but the later ones decide what binds: a node short of CPU
 * that spread would refuse anyway does not make CPU the cause.
 */
public final class RefusalTally implements BulkCounting.Refusals {
  /** Refusals that stand between the pod and a node; of two, the lesser is the better story. */
  private record Binding(boolean excluded, List<String> reasons) {
    boolean isWorseThan(Binding other) {
      return excluded != other.excluded ? excluded : reasons.size() > other.reasons.size();
    }
  }

  private final BitSet asked;
  private final BitSet unrefused;
  private final BitSet justRefused = new BitSet();
  private final BitSet excluded = new BitSet();
  private final Map<String, Integer> counts = new HashMap<>();
  private final Map<String, BitSet> slotsByReason = new LinkedHashMap<>();

  /** It uses the set up. */
  RefusalTally(BitSet slots) {
    asked = slots;
    unrefused = (BitSet) slots.clone();
  }

  /**
   * Returns the slots to ask a constraint about. One that may read anything sees no refused node.
   */
  BitSet slotsFor(Reads reads) {
    return reads == Reads.PODS || reads == Reads.ANYTHING ? unrefused : asked;
  }

  @Override
  public void add(BitSet refused, List<String> reasons) {
    BitSet slots = (BitSet) refused.clone();
    slots.and(asked);
    justRefused.or(slots);
    for (String reason : slots.isEmpty() ? List.<String>of() : reasons) {
      slotsByReason.computeIfAbsent(reason, unused -> new BitSet()).or(slots);
    }
    slots.and(unrefused);
    count(reasons, slots.cardinality());
  }

  void add(int slot, List<String> reasons) {
    justRefused.set(slot);
    reasons.forEach(
        reason -> slotsByReason.computeIfAbsent(reason, unused -> new BitSet()).set(slot));
    count(reasons, unrefused.get(slot) ? 1 : 0);
  }

  private void count(List<String> reasons, int nodes) {
    for (int i = 0; i < reasons.size() && nodes > 0; i++) {
      counts.merge(reasons.get(i), nodes, Integer::sum);
    }
  }

  /** Takes a node's whole verdict, and asks no constraint about it. */
  void settle(int slot, @Nullable Refusal refusal) {
    if (refusal != null) {
      add(slot, refusal.reasons());
    }
    asked.clear(slot);
    unrefused.clear(slot);
    justRefused.clear();
  }

  void endOf(Constraint constraint) {
    unrefused.andNot(justRefused);
    if (constraint.reads() == Reads.NODE) {
      excluded.or(justRefused);
    }
    justRefused.clear();
  }

  private @Nullable Binding binding() {
    BitSet refused = new BitSet();
    BitSet repeatedly = new BitSet();
    for (BitSet slots : slotsByReason.values()) {
      BitSet again = (BitSet) slots.clone();
      again.and(refused);
      repeatedly.or(again);
      refused.or(slots);
    }
    boolean allExcluded = refused.equals(excluded);
    if (!allExcluded) {
      refused.andNot(excluded);
    }
    List<String> best = List.of();
    int most = 0;
    for (Map.Entry<String, BitSet> each : slotsByReason.entrySet()) {
      BitSet alone = (BitSet) each.getValue().clone();
      alone.and(refused);
      alone.andNot(repeatedly);
      if (alone.cardinality() > most) {
        most = alone.cardinality();
        best = List.of(each.getKey());
      }
    }
    best = most == 0 ? fewestAmong(refused) : best;
    return best.isEmpty() ? null : new Binding(allExcluded, best);
  }

  /** Returns the reasons of the first slot that has the fewest. None has fewer than two. */
  private List<String> fewestAmong(BitSet slots) {
    BitSet[] byReason = slotsByReason.values().toArray(new BitSet[0]);
    int best = -1;
    int fewest = Integer.MAX_VALUE;
    for (int slot = slots.nextSetBit(0);
        slot >= 0 && fewest > 2;
        slot = slots.nextSetBit(slot + 1)) {
      int count = 0;
      for (BitSet refused : byReason) {
        count += refused.get(slot) ? 1 : 0;
      }
      best = count < fewest ? slot : best;
      fewest = Math.min(fewest, count);
    }
    int node = best;
    return slotsByReason.entrySet().stream()
        .filter(each -> node >= 0 && each.getValue().get(node))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * Returns the reasons.
   *
   * @param groups the tallies of one more node of each group. As room can be bought, what keeps
   *     such a node from helping goes before what is as true of the nodes that there are
   */
  public Reasons toReasons(List<RefusalTally> groups) {
    Binding best = binding();
    Map<String, Integer> onGroups = new HashMap<>();
    for (int i = groups.size() - 1; i >= 0; i--) {
      groups.get(i).counts.forEach((reason, count) -> onGroups.merge(reason, count, Integer::sum));
      Binding own = groups.get(i).binding();
      best = own != null && (best == null || !own.isWorseThan(best)) ? own : best;
    }
    return Reasons.of(counts, onGroups, best == null ? List.of() : best.reasons());
  }
}
