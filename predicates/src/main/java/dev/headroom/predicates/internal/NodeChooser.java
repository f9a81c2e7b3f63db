package dev.headroom.predicates.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Nominations;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best node for one pod after another, as {@link Profile#score} would rank it first. The
 * nodes must stay the same, and it must be told of each one whose pods change. One thread only.
 *
 * <p>Most of the work is node-local: whether resources and load allow the pod, and their scores.
 * That part is kept in a table for each kind of pod, and redone only for the nodes that have
 * changed since the table was last used. Everything else is asked afresh, of the nodes that remain.
 */
public final class NodeChooser {
  /** From {@link #best}: no node takes the pod. */
  public static final int NONE = -1;

  private static final long REFUSED = -1;
  private static final int MAX_CELLS = 4_000_000;

  private record Kind(PodSpec spec, @Nullable Object distinction) {}

  private record Weighed<T extends Scorer>(long weight, T scorer) {}

  private static final class Table {
    final long[] scores;

    /** How many of the changes the scores reflect; -1 until they are first filled. */
    int seen = -1;

    Table(int slots) {
      scores = new long[slots];
    }
  }

  private final Profile profile;
  private final ClusterSnapshot snapshot;
  private final DeltaState state;
  private final IntArrayList changes = new IntArrayList();
  private final int[] latestChange;

  /** The slots whose nodes are as yet untouched copies of the node in the slot before. */
  private final BitSet twins = new BitSet();

  private final Map<Kind, Table> tables = new LinkedHashMap<>(16, 0.75f, true);

  /** Starts on the present nodes of a delta snapshot. */
  public NodeChooser(PredicateChecker checker, ClusterSnapshot snapshot) {
    this.profile = Profile.of(checker);
    this.snapshot = snapshot;
    this.state = snapshot.unwrap(DeltaState.class).orElseThrow();
    this.latestChange = new int[state.slotLimit()];
    for (int slot = 1; slot < latestChange.length; slot++) {
      twins.set(slot, areTwins(state.at(slot - 1), state.at(slot)));
    }
  }

  /** A real node has no twin, since its load goes by its name. */
  private static boolean areTwins(@Nullable NodeState one, @Nullable NodeState other) {
    return one != null
        && other != null
        && one.newest() == other.newest()
        && one.node().annotations().containsKey(NodeState.SIMULATED)
        && one.node().annotations().equals(other.node().annotations())
        && one.node().allocatable().equals(other.node().allocatable());
  }

  public void podsChanged(int slot) {
    latestChange[slot] = changes.size();
    changes.add(slot);
    twins.clear(slot, slot + 2);
  }

  /** Returns the slot of the best node for a pod whose PreFilter has just run. O(nodes). */
  public int best(PodCheck check) {
    Pod pod = check.pod();
    List<Weighed<LocalScorer>> local = new ArrayList<>();
    List<Weighed<Scorer>> others = new ArrayList<>();
    for (Scoring.Entry entry : profile.scorers(pod)) {
      Scorer scorer = entry.plugin().preScore(pod, snapshot);
      if (scorer instanceof LocalScorer kept) {
        local.add(new Weighed<>(entry.weight(), kept));
      } else if (scorer != null && !scorer.isUniform(state)) {
        others.add(new Weighed<>(entry.weight(), scorer));
      }
    }
    if (check.podRefusal() != null) {
      return NONE;
    }
    List<Rule> localRules = new ArrayList<>();
    boolean settled = state.nominations() == Nominations.NONE;
    for (Rule rule : check.rules()) {
      if (rule instanceof ResourceRule || rule instanceof LocalScorer) {
        localRules.add(rule);
      } else {
        settled &= rule instanceof NodeRule;
      }
    }
    long[] scores = localScores(pod, localRules, local);
    BitSet ruledOut = check.ruledOut(state);
    return others.isEmpty()
        ? highest(scores, ruledOut, settled ? null : check)
        : highestWith(others, scores, ruledOut, settled ? null : check);
  }

  private long[] localScores(Pod pod, List<Rule> rules, List<Weighed<LocalScorer>> scorers) {
    if ((long) tables.size() * latestChange.length > MAX_CELLS) {
      tables.remove(tables.keySet().iterator().next());
    }
    Table table =
        tables.computeIfAbsent(
            new Kind(pod.spec(), profile.distinction(pod, state.objects())),
            unused -> new Table(latestChange.length));
    if (table.seen < 0) {
      Arrays.setAll(
          table.scores,
          slot -> twins.get(slot) ? table.scores[slot - 1] : localScore(slot, rules, scorers));
    } else {
      for (int change = table.seen; change < changes.size(); change++) {
        int slot = changes.getInt(change);
        if (latestChange[slot] == change) {
          table.scores[slot] = localScore(slot, rules, scorers);
        }
      }
    }
    table.seen = changes.size();
    return table.scores;
  }

  private long localScore(int slot, List<Rule> rules, List<Weighed<LocalScorer>> scorers) {
    NodeState node = state.at(slot);
    if (node == null) {
      return REFUSED;
    }
    for (int i = 0; i < rules.size(); i++) {
      if (!rules.get(i).accepts(node)) {
        return REFUSED;
      }
    }
    long total = 0;
    for (int i = 0; i < scorers.size(); i++) {
      total += scorers.get(i).weight() * scorers.get(i).scorer().score(node);
    }
    return total;
  }

  /** With no scores to normalise, only a node that would take the lead needs the other filters. */
  private int highest(long[] scores, BitSet ruledOut, @Nullable PodCheck rest) {
    int best = NONE;
    long highest = REFUSED;
    for (int slot = 0; slot < scores.length; slot++) {
      if (scores[slot] > highest && passes(slot, ruledOut, rest)) {
        best = slot;
        highest = scores[slot];
      }
    }
    return best;
  }

  private int highestWith(
      List<Weighed<Scorer>> others, long[] scores, BitSet ruledOut, @Nullable PodCheck rest) {
    List<NodeState> feasible = new ArrayList<>();
    for (int slot = 0; slot < scores.length; slot++) {
      if (scores[slot] != REFUSED && passes(slot, ruledOut, rest)) {
        feasible.add(requireNonNull(state.at(slot)));
      }
    }
    if (feasible.isEmpty()) {
      return NONE;
    }
    long[] totals = Scorer.each(feasible, node -> scores[node.slot()]);
    for (Weighed<Scorer> other : others) {
      long[] more = other.scorer().scores(feasible);
      for (int i = 0; more != null && i < totals.length; i++) {
        totals[i] += other.weight() * more[i];
      }
    }
    int best = 0;
    for (int i = 1; i < totals.length; i++) {
      best = totals[i] > totals[best] ? i : best;
    }
    return feasible.get(best).slot();
  }

  private boolean passes(int slot, BitSet ruledOut, @Nullable PodCheck rest) {
    return !ruledOut.get(slot) && (rest == null || rest.accepts(requireNonNull(state.at(slot))));
  }
}
