package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.Nominations;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Picks the node that {@link Profile#score} would rank first, among all the snapshot's nodes.
 *
 * <p>Most of the work is node-local, and kept in {@link LocalScores}. For a run of like pods, the
 * rest is kept in a {@link Ranking} where the plugins allow, and otherwise asked afresh.
 *
 * <p>One that {@linkplain #sampling samples} stays fast however many pods it places, by scoring
 * only a {@link Shortlist} once it has done a certain amount of work.
 */
public final class BestScore implements NodePicker, ClusterIndex {
  /** Up to this many nodes, kube-scheduler scores them all too. */
  public static final int ALWAYS_SCORED = 100;

  /** With only node-local scores, a ranking costs about as much as so many passes. */
  private static final int PASSES_BEFORE_RANKING = 8;

  private final Profile profile;
  private final DeltaState state;
  private final LocalScores localScores;

  private final long exactEffort;
  private final @Nullable RandomGenerator ties;
  private @Nullable Shortlist shortlist;
  private long effort;

  /** The slot of the latest change if that was the coming of one pod, or else none. */
  private int latestArrival = NONE;

  BestScore(Simulation simulation) {
    this(simulation, Long.MAX_VALUE, null);
  }

  private BestScore(Simulation simulation, long exactEffort, @Nullable RandomGenerator ties) {
    this.profile = Profile.of(simulation.checker());
    this.state = simulation.state();
    this.exactEffort = exactEffort;
    this.ties = ties;
    this.localScores = new LocalScores(state);
    state.follow(this);
  }

  /**
   * Returns a picker that, on more than {@value #ALWAYS_SCORED} nodes, scores them all only until
   * its {@link #effort} reaches a bound.
   *
   * @param ties chooses among the nodes that score the same; if null, the first wins
   */
  public static BestScore sampling(
      Simulation simulation, long exactEffort, @Nullable RandomGenerator ties) {
    return new BestScore(simulation, exactEffort, ties);
  }

  /** Returns about how many nodes it has looked at. */
  public long effort() {
    return effort;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    localScores.changed(node.slot());
    latestArrival = NONE;
    if (shortlist != null) {
      shortlist.changed(node.slot());
    }
  }

  @Override
  public void podsChanged(NodeState node, Pod pod, int count) {
    nodeChanged(node, count);
    latestArrival = count == 1 ? node.slot() : NONE;
  }

  @Override
  public void add(int slot) {
    localScores.added(slot);
  }

  @Override
  public BitSet slots() {
    return state.occupiedSlots();
  }

  @Override
  public Search search(PodCheck first, IntPredicate allowed) {
    return new Copies(allowed);
  }

  /** The search for one pod after another, which keeps its ranking for as long as that holds. */
  private final class Copies implements Search {
    private final IntPredicate allowed;

    /** The plugins that skipped the pod when it was ranked. */
    private final List<IncrementalPlugin> skipping = new ArrayList<>();

    private @Nullable Ranking ranking;
    private @Nullable PodCheck ranked;
    private int picks;
    private int picked = NONE;
    private int changesSeen;
    private long effortEach;

    Copies(IntPredicate allowed) {
      this.allowed = allowed;
    }

    @Override
    public int next(PodCheck check) {
      if (check.podRefusal() != null) {
        return NONE;
      }
      boolean samples =
          effort >= exactEffort
              && state.nodeCount() > ALWAYS_SCORED
              && Shortlist.suits(check.pod());
      if (ranking != null && !samples && stillHolds(check)) {
        effort += effortEach;
        ranking.taken();
        picked = ranking.best();
      } else {
        picked = afresh(check, samples);
      }
      picks++;
      changesSeen = localScores.changes();
      return picked;
    }

    private boolean stillHolds(PodCheck check) {
      boolean holds =
          check.equals(ranked)
              && picked != NONE
              && latestArrival == picked
              && localScores.changes() == changesSeen + 1;
      for (int i = 0; holds && i < skipping.size(); i++) {
        holds = skipping.get(i).preScore(check.pod(), state) == null;
      }
      return holds;
    }

    private int afresh(PodCheck check, boolean samples) {
      Pod pod = check.pod();
      ranking = null;
      skipping.clear();
      List<Object> kind = new ArrayList<>(List.of(pod.spec()));
      List<Weighted<ToLongFunction<NodeState>>> local = new ArrayList<>();
      List<Weighted<Scorer>> others = new ArrayList<>();
      for (Profile.Step step : profile.scorers(pod)) {
        Scorer scorer = step.plugin().preScore(pod, state);
        ToLongFunction<NodeState> kept = scorer == null ? null : scorer.local();
        if (scorer == null) {
          skipping.add(step.plugin());
        } else if (kept != null) {
          local.add(new Weighted<>(step.weight(), kept));
          if (!samples) {
            kind.add(step.plugin().signature(ExtensionPoint.SCORE, List.of(pod), state).of(pod));
          }
        } else if (!tiesEverywhere(scorer)) {
          others.add(new Weighted<>(step.weight(), scorer));
        }
      }
      BitSet ruledOut = check.ruledOut(state);
      if (samples) {
        shortlist = shortlist == null ? new Shortlist(profile, state) : shortlist;
        Predicate<NodeState> accepts = beyondNodeTests(check);
        List<NodeState> few =
            shortlist.first(ruledOut, node -> allowed.test(node.slot()) && accepts.test(node));
        effort += few.size();
        return highestAmong(few, node -> Shortlist.sum(local, node), others);
      }
      effortEach = (long) state.nodeCount() - ruledOut.cardinality() + state.nodeCount() / 32;
      effort += effortEach;
      List<Constraint> demands = new ArrayList<>(check.constraints());
      demands.removeIf(each -> each.bulk().demand() == null);
      return among(candidates(ruledOut), check, localScores.of(kind, demands, local), others);
    }

    private BitSet candidates(BitSet ruledOut) {
      BitSet slots = state.occupiedSlots();
      slots.andNot(ruledOut);
      if (allowed.equals(EVERY_SLOT)) {
        return slots;
      }
      for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
        if (!allowed.test(slot)) {
          slots.clear(slot);
        }
      }
      return slots;
    }

    private int among(
        BitSet slots, PodCheck check, LocalScores.View local, List<Weighted<Scorer>> others) {
      boolean plain = others.isEmpty() && ties == null;
      ranking =
          ties != null || (plain && picks < PASSES_BEFORE_RANKING)
              ? null
              : Ranking.of(state, check, local, others);
      if (ranking != null) {
        ranked = check;
        ranking.addAll(slots);
        return ranking.best();
      }
      Predicate<NodeState> accepts = beyondNodeTests(check);
      return plain ? highest(slots, local, accepts) : highestWith(others, slots, local, accepts);
    }
  }

  /**
   * Returns the check for a node that is known not to be {@linkplain PodCheck#ruledOut ruled out}.
   */
  private Predicate<NodeState> beyondNodeTests(PodCheck check) {
    // The check takes note of refusals by constraints that may read any pod.
    if (state.nominations() != Nominations.NONE
        || check.reads(Reads.PODS)
        || check.reads(Reads.ANYTHING)) {
      return check::accepts;
    }
    List<Constraint> others = new ArrayList<>(check.constraints());
    others.removeIf(each -> each.bulk().nodeTest() != null);
    return node -> allAccept(others, node);
  }

  static boolean allAccept(List<Constraint> constraints, NodeState node) {
    for (int i = 0; i < constraints.size(); i++) {
      if (!constraints.get(i).accepts(node)) {
        return false;
      }
    }
    return true;
  }

  /** Adds one plugin's scores, unless it has skipped the pod. */
  static void addTo(long[] totals, int weight, long @Nullable [] scores) {
    for (int i = 0; scores != null && i < totals.length; i++) {
      totals[i] += weight * scores[i];
    }
  }

  private boolean tiesEverywhere(Scorer scorer) {
    Predicate<Node> tie = scorer.tiesAmong();
    return tie != null && state.rejectedBy(tie).isEmpty();
  }

  /** With no scores to normalise, only a node that would take the lead needs the other filters. */
  private int highest(BitSet slots, LocalScores.View local, Predicate<NodeState> accepts) {
    int best = NONE;
    long highest = LocalScores.REFUSED;
    for (int from = slots.nextSetBit(0); from >= 0; ) {
      int end = slots.nextClearBit(from);
      for (int slot = local.firstAbove(highest, from, end);
          slot < end;
          slot = local.firstAbove(highest, slot + 1, end)) {
        if (accepts.test(requireNonNull(state.at(slot)))) {
          best = slot;
          highest = local.score(slot);
        }
      }
      from = slots.nextSetBit(end);
    }
    return best;
  }

  private int highestWith(
      List<Weighted<Scorer>> others,
      BitSet slots,
      LocalScores.View local,
      Predicate<NodeState> accepts) {
    List<NodeState> feasible = new ArrayList<>();
    for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
      NodeState node = requireNonNull(state.at(slot));
      if (local.score(slot) != LocalScores.REFUSED && accepts.test(node)) {
        feasible.add(node);
      }
    }
    return highestAmong(feasible, node -> local.score(node.slot()), others);
  }

  private int highestAmong(
      List<NodeState> feasible, ToLongFunction<NodeState> local, List<Weighted<Scorer>> others) {
    if (feasible.isEmpty()) {
      return NONE;
    }
    long[] totals = Scorer.each(feasible, local);
    for (Weighted<Scorer> other : others) {
      addTo(totals, other.weight(), other.term().scores(feasible));
    }
    int best = 0;
    for (int i = 1, tied = 1; i < totals.length; i++) {
      if (totals[i] > totals[best]) {
        best = i;
        tied = 1;
      } else if (ties != null && totals[i] == totals[best] && ties.nextInt(++tied) == 0) {
        best = i;
      }
    }
    return feasible.get(best).slot();
  }
}
