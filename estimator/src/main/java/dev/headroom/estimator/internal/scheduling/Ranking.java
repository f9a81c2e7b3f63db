package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Weighted;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.Nominations;
import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The nodes in order of merit for copies of one pod, while nothing changes but by their placing.
 *
 * <p>The rules that look beyond a node tell few nodes apart: to zone spread, a zone's are all the
 * same. So nodes are sorted into cohorts that such rules treat alike, each a heap by node-local
 * score, and only the heads are asked. A copy then costs O(cohorts + log nodes).
 */
final class Ranking {
  private final DeltaState state;
  private final LocalScores.View local;
  private final List<Weighted<Scorer>> others;
  private final List<Constraint> byNode = new ArrayList<>();
  private final List<Constraint> byCohort = new ArrayList<>();
  private final List<ToIntFunction<NodeState>> numberings = new ArrayList<>();

  /** From the id of a node's numbers so far, and its next number, to the id of them together. */
  private final Long2IntOpenHashMap ids = new Long2IntOpenHashMap();

  private final List<@Nullable IntHeapPriorityQueue> cohortById = new ArrayList<>();
  private final List<IntHeapPriorityQueue> cohorts = new ArrayList<>();
  private @Nullable IntHeapPriorityQueue picked;

  private Ranking(DeltaState state, LocalScores.View local, List<Weighted<Scorer>> others) {
    this.state = state;
    this.local = local;
    this.others = others;
  }

  /** Returns an empty ranking, or null if some plugin does not say which nodes are alike to it. */
  static @Nullable Ranking of(
      DeltaState state, PodCheck check, LocalScores.View local, List<Weighted<Scorer>> others) {
    if (check.expires() || check.reads(Reads.PODS) || state.nominations() != Nominations.NONE) {
      return null;
    }
    Ranking ranking = new Ranking(state, local, others);
    for (Constraint constraint : check.constraints()) {
      ToIntFunction<NodeState> numbering = constraint.bulk().cohorts(state);
      if (numbering != null) {
        ranking.byCohort.add(constraint);
        ranking.numberings.add(numbering);
      } else if (constraint.bulk().couplesNodes(state)) {
        return null;
      } else if (constraint.bulk().nodeTest() == null && constraint.bulk().demand() == null) {
        ranking.byNode.add(constraint);
      }
    }
    for (Weighted<Scorer> other : others) {
      List<ToIntFunction<NodeState>> numberings = other.term().cohorts(state);
      if (numberings == null) {
        return null;
      }
      ranking.numberings.addAll(numberings);
    }
    return ranking;
  }

  /** Takes in some slots, whose nodes must pass the node tests. */
  void addAll(BitSet slots) {
    for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
      add(slot);
    }
  }

  private void add(int slot) {
    if (local.score(slot) == LocalScores.REFUSED) {
      return;
    }
    NodeState node = requireNonNull(state.at(slot));
    if (BestScore.allAccept(byNode, node)) {
      cohortOf(node).enqueue(slot);
    }
  }

  private IntHeapPriorityQueue cohortOf(NodeState node) {
    int id = 0;
    for (int i = 0; i < numberings.size(); i++) {
      long key =
          (long) id << Integer.SIZE | Integer.toUnsignedLong(numberings.get(i).applyAsInt(node));
      id = ids.get(key);
      if (id == 0) {
        id = ids.size() + 1;
        ids.put(key, id);
      }
    }
    while (cohortById.size() <= id) {
      cohortById.add(null);
    }
    IntHeapPriorityQueue cohort = cohortById.get(id);
    if (cohort == null) {
      cohort = new IntHeapPriorityQueue(local::betterFirst);
      cohortById.set(id, cohort);
      cohorts.add(cohort);
    }
    return cohort;
  }

  /** Returns the slot of the node that scores highest, the first of equals, or none. */
  int best() {
    List<IntHeapPriorityQueue> open = new ArrayList<>();
    List<NodeState> heads = new ArrayList<>();
    IntArrayList sizes = new IntArrayList();
    for (IntHeapPriorityQueue cohort : cohorts) {
      NodeState head = cohort.isEmpty() ? null : state.at(cohort.firstInt());
      if (head != null && BestScore.allAccept(byCohort, head)) {
        open.add(cohort);
        heads.add(head);
        sizes.add(cohort.size());
      }
    }
    if (heads.isEmpty()) {
      picked = null;
      return NodePicker.NONE;
    }
    long[] totals = Scorer.each(heads, node -> local.score(node.slot()));
    for (int i = 0; i < others.size() && heads.size() > 1; i++) {
      BestScore.addTo(
          totals, others.get(i).weight(), others.get(i).term().scores(heads, sizes.toIntArray()));
    }
    int best = 0;
    for (int i = 1; i < totals.length; i++) {
      if (totals[i] > totals[best]
          || (totals[i] == totals[best] && heads.get(i).slot() < heads.get(best).slot())) {
        best = i;
      }
    }
    picked = open.get(best);
    return picked.firstInt();
  }

  /** Tells that the node that was {@link #best} has taken a copy. */
  void taken() {
    int slot = requireNonNull(picked).dequeueInt();
    local.catchUp();
    add(slot);
  }
}
