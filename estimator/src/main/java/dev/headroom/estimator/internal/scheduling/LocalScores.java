package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Weighted;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * The node-local part of scoring: whether resources allow a pod, and its scores for resources and
 * load. It is kept in a table for each kind of pod, worked out when first read, and forgotten for
 * the nodes that change.
 */
final class LocalScores {
  static final long REFUSED = -1;

  /** Above every score, so that one comparison finds both the better and the unknown. */
  private static final long UNKNOWN = Long.MAX_VALUE;

  private static final int MAX_CELLS = 4_000_000;

  private static final class Table {
    long[] scores = {};

    /** How many of the changes the scores reflect. */
    int seen;
  }

  private final DeltaState state;
  private final IntArrayList changes = new IntArrayList();

  /** The slots whose nodes are as yet untouched copies of the node in the slot before. */
  private final BitSet twins = new BitSet();

  private final Map<List<Object>, Table> tables = new LinkedHashMap<>(16, 0.75f, true);

  LocalScores(DeltaState state) {
    this.state = state;
  }

  void changed(int slot) {
    changes.add(slot);
    twins.clear(slot, slot + 2);
  }

  /** Returns how many changes there have been. */
  int changes() {
    return changes.size();
  }

  /** Tells of a new node. A real one has no twin, since its load goes by its name. */
  void added(int slot) {
    NodeState one = slot == 0 ? null : state.at(slot - 1);
    NodeState other = requireNonNull(state.at(slot));
    twins.set(
        slot,
        one != null
            && one.newest() == other.newest()
            && one.node().annotations().containsKey(NodeState.SIMULATED)
            && one.node().annotations().equals(other.node().annotations())
            && one.node().allocatable().equals(other.node().allocatable())
            && one.node().resourceSlices().equals(other.node().resourceSlices()));
  }

  /** Returns the scores as they are now. The kind must stand for the demands and the scorers. */
  View of(
      List<Object> kind,
      List<Constraint> demands,
      List<Weighted<ToLongFunction<NodeState>>> scorers) {
    if ((long) tables.size() * state.slotLimit() > MAX_CELLS) {
      tables.remove(tables.keySet().iterator().next());
    }
    View view = new View(tables.computeIfAbsent(kind, unused -> new Table()), demands, scorers);
    view.catchUp();
    return view;
  }

  /** One pod's scores. */
  final class View {
    private final Table table;
    private final List<Constraint> demands;
    private final List<Weighted<ToLongFunction<NodeState>>> scorers;

    private View(
        Table table, List<Constraint> demands, List<Weighted<ToLongFunction<NodeState>>> scorers) {
      this.table = table;
      this.demands = demands;
      this.scorers = scorers;
    }

    /** Forgets the scores of the nodes that have changed. */
    void catchUp() {
      int known = Math.min(table.scores.length, state.slotLimit());
      if (table.scores.length != state.slotLimit()) {
        table.scores = Arrays.copyOf(table.scores, state.slotLimit());
        Arrays.fill(table.scores, known, table.scores.length, UNKNOWN);
      }
      for (int change = table.seen; change < changes.size() && known > 0; change++) {
        int slot = changes.getInt(change);
        if (slot < known) {
          table.scores[slot] = UNKNOWN;
        }
      }
      table.seen = changes.size();
    }

    /** Returns the score of a slot that is in use, or {@link #REFUSED}. */
    long score(int slot) {
      long[] scores = table.scores;
      if (scores[slot] == UNKNOWN) {
        scores[slot] =
            twins.get(slot) && scores[slot - 1] != UNKNOWN ? scores[slot - 1] : workOut(slot);
      }
      return scores[slot];
    }

    /** Returns the first of some slots in use that scores more than a bound, or else the end. */
    int firstAbove(long bound, int from, int end) {
      long[] scores = table.scores;
      for (int slot = from; slot < end; slot++) {
        if (scores[slot] > bound && score(slot) > bound) {
          return slot;
        }
      }
      return end;
    }

    private long workOut(int slot) {
      NodeState node = requireNonNull(state.at(slot));
      return BestScore.allAccept(demands, node) ? Shortlist.sum(scorers, node) : REFUSED;
    }

    /** Compares two slots whose scores have been read; of equals, the first is better. */
    int betterFirst(int one, int other) {
      long[] scores = table.scores;
      return scores[one] == scores[other] ? one - other : Long.compare(scores[other], scores[one]);
    }
  }
}
