package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Ranks the nodes by their node-local scores for a typical pod, so that a pod can be scored on the
 * most promising few. kube-scheduler also scores only some of a large cluster's nodes, but those
 * that come next in a rotation. A node is ranked again when it has changed and a list is wanted.
 */
final class Shortlist {
  static final int SIZE = 8;
  static final Pod TYPICAL =
      Pod.builder("typical").requests("cpu", "100m", "memory", "200Mi").build();

  private final Profile profile;
  private final DeltaState state;
  private final List<Weighted<ToLongFunction<NodeState>>> scorers = new ArrayList<>();
  private final NavigableMap<Long, BitSet> slotsByScore = new TreeMap<>(Comparator.reverseOrder());
  private final Map<Integer, Long> scoreBySlot = new HashMap<>();
  private final BitSet stale;
  private int version;

  Shortlist(Profile profile, DeltaState state) {
    this.profile = profile;
    this.state = state;
    this.stale = state.occupiedSlots();
    preScore();
  }

  /** Scorers read indexes, and a new version of the snapshot may have dropped those. */
  private void preScore() {
    version = state.version();
    scorers.clear();
    for (Profile.Step step : profile.scorers(TYPICAL)) {
      Scorer scorer = step.plugin().preScore(TYPICAL, state);
      ToLongFunction<NodeState> local = scorer == null ? null : scorer.local();
      if (local != null) {
        scorers.add(new Weighted<>(step.weight(), local));
      }
    }
  }

  /** Returns false for a pod that is drawn to certain nodes, which need not rank high. */
  static boolean suits(Pod pod) {
    return pod.spec().preferredNodes().isEmpty()
        && pod.spec().preferredPods().stream().allMatch(each -> each.weight() < 0);
  }

  static long sum(List<Weighted<ToLongFunction<NodeState>>> scorers, NodeState node) {
    long total = 0;
    for (int i = 0; i < scorers.size(); i++) {
      total += scorers.get(i).weight() * scorers.get(i).term().applyAsLong(node);
    }
    return total;
  }

  void changed(int slot) {
    stale.set(slot);
  }

  /** Returns the best {@value #SIZE} of the nodes that pass a test, or all if there are fewer. */
  List<NodeState> first(BitSet ruledOut, Predicate<NodeState> test) {
    if (version != state.version()) {
      preScore();
    }
    for (int slot = stale.nextSetBit(0); slot >= 0; slot = stale.nextSetBit(slot + 1)) {
      rank(slot);
    }
    stale.clear();
    List<NodeState> found = new ArrayList<>(SIZE);
    for (BitSet slots : slotsByScore.values()) {
      for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
        NodeState node = ruledOut.get(slot) ? null : state.at(slot);
        if (node != null && test.test(node)) {
          found.add(node);
          if (found.size() == SIZE) {
            return found;
          }
        }
      }
    }
    return found;
  }

  private void rank(int slot) {
    Long before = scoreBySlot.remove(slot);
    if (before != null) {
      BitSet slots = requireNonNull(slotsByScore.get(before));
      slots.clear(slot);
      if (slots.isEmpty()) {
        slotsByScore.remove(before);
      }
    }
    NodeState node = slot < state.slotLimit() ? state.at(slot) : null;
    if (node != null) {
      long score = sum(scorers, node);
      scoreBySlot.put(slot, score);
      slotsByScore.computeIfAbsent(score, unused -> new BitSet()).set(slot);
    }
  }
}
