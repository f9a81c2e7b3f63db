package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import dev.headroom.predicates.internal.NodeRule;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.NodeState;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts each pod of a group on the first candidate that takes it, as many at a time as the rules
 * allow.
 *
 * <p>A cursor passes over the candidates once. A node that spread or affinity refused may accept
 * later, so it is parked with that rule and tried again when the rule's epoch changes. With a
 * plugin that promises nothing, every pod starts from the first candidate.
 */
public final class FirstFit {
  /** After this many refusals, it pays to fetch the index of nodes that can never fit. */
  private static final int REFUSALS_BEFORE_INDEX = 24;

  /** Receives each step: {@code count} pods from index {@code first} went to a candidate. */
  @FunctionalInterface
  public interface Listener {
    void placed(int first, int count, int position, NodeState node);
  }

  private final Simulation simulation;
  private final Candidates candidates;
  private final List<Pod> pods;
  private final Listener listener;
  private final Candidates.Demand demand;
  private PodCheck check;
  private @Nullable Parking parking;
  private @Nullable BitSet excluded;
  private IntPredicate allowed = slot -> true;
  private boolean changed;
  private int refusals;
  private int cursor;
  private int next;

  /** The group must not be empty. */
  public FirstFit(Simulation simulation, Candidates candidates, List<Pod> pods, Listener listener) {
    this.simulation = simulation;
    this.candidates = candidates;
    this.pods = pods;
    this.listener = listener;
    this.check = simulation.prepare(pods.get(0));
    this.demand = candidates.demandOf(check);
  }

  /** Keeps the pods off the slots that fail a test, whatever the filters say. */
  public FirstFit onlyOn(IntPredicate slots) {
    allowed = slots;
    return this;
  }

  /** Returns the index of the first pod that is neither placed nor skipped. */
  public int next() {
    return next;
  }

  public boolean isDone() {
    return next == pods.size();
  }

  /** Returns the check for the next pod, or for the last one once all are done. */
  public PodCheck check() {
    if (changed && !isDone()) {
      changed = false;
      if (!check.isCurrent()) {
        check = simulation.prepare(check.expires() ? pods.get(next) : check.pod());
        cursor = check.isOpaque() ? 0 : cursor;
        if (parking != null) {
          parking.releaseAll();
        }
      } else if (parking != null) {
        parking.releaseRelented();
      }
    }
    return check;
  }

  /** Places pods until no candidate takes the next one, or time is up. */
  public void fill() {
    boolean placed = true;
    while (placed) {
      placed = step();
    }
  }

  /** Places the next pod and as many after it as go to the same node; returns whether it could. */
  public boolean step() {
    return step(Integer.MAX_VALUE);
  }

  /** Like {@link #step()}, but places no more than {@code most} pods. */
  public boolean step(int most) {
    if (isDone() || simulation.budget().isSpent()) {
      return false;
    }
    int position = find(check());
    if (position >= 0) {
      place(position, most);
    }
    return position >= 0;
  }

  /** Tells that nodes were added or taken back since the last step. */
  public void clusterChanged() {
    changed = true;
  }

  /** Places the next pod on the last candidate, which is new and known to take it. */
  public void placeOnLast() {
    // The new node may have lifted a refusal, and then the second pod belongs on an earlier node.
    place(candidates.size() - 1, check().dependsOnOtherNodes() ? 1 : Integer.MAX_VALUE);
  }

  /**
   * Gives up on the next pod, and on those after it that are sure to fare the same. Returns how
   * many.
   */
  public int skip() {
    int count = check.isOpaque() && !simulation.budget().ranOut() ? 1 : pods.size() - next;
    next += count;
    changed = true;
    return count;
  }

  private int find(PodCheck current) {
    if (parking != null) {
      for (int position = parking.takeReleased();
          position >= 0;
          position = parking.takeReleased()) {
        if (candidates.hasRoom(position, demand) && takes(current, position)) {
          parking.release(position);
          return position;
        }
      }
    }
    while (cursor < candidates.size()) {
      int position =
          candidates.next(
              excluded == null ? cursor : candidates.pastExcluded(cursor, excluded),
              demand,
              excluded);
      cursor = position < 0 ? candidates.size() : position;
      if (position >= 0) {
        if (takes(current, position)) {
          return position;
        }
        cursor++;
      }
    }
    return -1;
  }

  private boolean takes(PodCheck current, int position) {
    int slot = candidates.slotAt(position);
    NodeState node = simulation.state().at(slot);
    if (node == null || !allowed.test(slot)) {
      return false;
    }
    int obstacle = current.obstacle(node);
    if (obstacle == PodCheck.NO_OBSTACLE) {
      return true;
    }
    Rule rule = obstacle == PodCheck.NOMINATED_PODS ? null : current.rules().get(obstacle);
    if (current.isOpaque()) {
      return false;
    }
    if (rule == null || rule.mayRelent()) {
      parking = parking == null ? new Parking() : parking;
      parking.park(position, rule);
    } else if (rule instanceof NodeRule && ++refusals == REFUSALS_BEFORE_INDEX) {
      excluded = current.ruledOut(simulation.state());
    }
    return false;
  }

  private void place(int position, int most) {
    NodeState node = simulation.at(candidates.slotAt(position));
    int wanted = Math.min(most, pods.size() - next);
    int count = wanted == 1 ? 1 : Math.min(wanted, check.room(node));
    simulation.state().addSimulated(node, check.pod(), pods, next, count);
    candidates.filled(position);
    listener.placed(next, count, position, node);
    next += count;
    changed = true;
  }
}
