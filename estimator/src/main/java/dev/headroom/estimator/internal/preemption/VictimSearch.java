package dev.headroom.estimator.internal.preemption;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Preemption;
import dev.headroom.predicates.Reasons;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the nodes on which like pods preempt, one pod after another. Of nodes that cost the same,
 * the first wins.
 *
 * <p>kube-scheduler compares at least {@value #SAMPLE} nodes, from a random one on. So that one
 * answer does not hang on chance, this compares all; only after {@value #SAMPLE} preemptions does
 * it sample too, going on from where it stopped, which keeps a count of replicas linear.
 */
public final class VictimSearch {
  private static final int SAMPLE = 100;

  private final Preemptions preemptions;
  private final IntPredicate allowed;

  /** The slots that lack the resources whoever leaves, which adding pods does not change. */
  private final BitSet exhausted = new BitSet();

  private int choices;
  private int resume;

  /** Whether a look at every node has found none without a victim against a budget. */
  private boolean allViolate;

  public VictimSearch(Preemptions preemptions, IntPredicate allowed) {
    this.preemptions = preemptions;
    this.allowed = allowed;
  }

  /** Tells that pods unlike these have preempted, which may have freed room. */
  public void othersPreempted() {
    exhausted.clear();
    allViolate = false;
  }

  /**
   * Returns the cheapest preemption for a pod that no node takes, or null. The check may be
   * {@linkplain PodCheck#isCurrent stale} afterwards.
   *
   * @param pod the pod that the check stands for
   */
  public @Nullable Preemption choose(PodCheck check, Pod pod, int placedBefore) {
    DeltaState state = preemptions.state();
    Occupancy occupancy = Occupancy.of(state);
    VictimSelector selector = new VictimSelector(preemptions, occupancy, check);
    int priority = pod.spec().priority();
    int limit = state.slotLimit();
    boolean samples = choices++ >= SAMPLE;
    Cost best = null;
    Preemption chosen = null;
    int compared = 0;
    int slot = samples && resume < limit ? resume : preemptions.firstSlot() % Math.max(1, limit);
    for (int left = limit; left > 0; left--, slot = slot + 1 == limit ? 0 : slot + 1) {
      if (occupancy.lowestPriority(slot) >= priority
          || exhausted.get(slot)
          || !allowed.test(slot)) {
        continue;
      }
      if (best != null
          && samples
          && (best.violations() == 0 || allViolate)
          && ++compared >= SAMPLE) {
        break;
      }
      if (best != null && !selector.mayUndercut(slot, best)) {
        continue;
      }
      if (!selector.hasRoomWithoutLowerPods(slot)) {
        exhausted.set(slot);
        continue;
      }
      Cost cost = selector.select(slot, best);
      if (cost != null) {
        best = cost;
        chosen =
            new Preemption(
                pod, state.nameAt(slot), selector.victims(slot), cost.violations(), placedBefore);
      }
    }
    resume = slot;
    allViolate = samples && best != null && best.violations() > 0;
    return chosen;
  }

  /** Counts the nodes that give each reason why preempting there does not help. O(pods). */
  public Map<String, Integer> refusals(PodCheck check) {
    DeltaState state = preemptions.state();
    VictimSelector selector = new VictimSelector(preemptions, Occupancy.of(state), check);
    Map<String, Integer> counts = new HashMap<>();
    for (NodeState node : List.copyOf(state.nodes())) {
      if (allowed.test(node.slot())) {
        selector.refusal(node).forEach(reason -> counts.merge(reason, 1, Integer::sum));
      }
    }
    return Reasons.of(counts);
  }
}
