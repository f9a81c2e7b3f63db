package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.internal.preemption.Preemptions;
import dev.headroom.estimator.internal.preemption.VictimSearch;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.Nominations;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Places like pods one after another, as many in a step as their constraints allow. One PreFilter
 * serves them all for as long as it is current. Every simulated pod is placed here.
 */
public final class SchedulingCycle {
  /** Receives each step: {@code count} pods from index {@code first} went to a node. */
  @FunctionalInterface
  public interface Listener {
    void placed(PodCheck check, int first, int count, NodeState node);
  }

  private final Simulation simulation;
  private final List<Pod> pods;
  private final int end;
  private final Listener listener;

  /** Whether the pods differ in labels that are read, so that no verdict carries over. */
  private final boolean unlike;

  private NodePicker.@Nullable Search search;
  private @Nullable NodePicker picker;
  private IntPredicate allowed = NodePicker.EVERY_SLOT;
  private @Nullable VictimSearch victims;
  private int preemptionsSeen;

  /** How many preemptions there were after its own latest. */
  private int ownPreemptions;

  private PodCheck check;
  private boolean eachAfresh;
  private boolean unpromisedRefusal;
  private boolean changed;
  private int next;

  /** Takes the pods from {@code first} to before {@code end}, which must be at least one. */
  public SchedulingCycle(
      Simulation simulation, List<Pod> pods, int first, int end, Listener listener) {
    this.simulation = simulation;
    this.pods = pods;
    this.next = first;
    this.end = end;
    this.listener = listener;
    this.check = simulation.prepare(pods.get(first));
    this.unlike = end - first > 1 && simulation.tellsApart(check.pod());
    this.eachAfresh = unlike || check.reads(Reads.ANYTHING);
  }

  /** Sets where {@link #step} looks for nodes. */
  public SchedulingCycle among(NodePicker picker, IntPredicate allowed) {
    this.picker = picker;
    this.allowed = allowed;
    search = picker.search(check, allowed);
    victims = null;
    preemptionsSeen = simulation.preempted().size();
    return this;
  }

  /** Returns the index of the first pod that is neither placed nor skipped. */
  public int next() {
    return next;
  }

  public boolean isDone() {
    return next == end;
  }

  /** Returns the check for the next pod, or for the last one once all are done. */
  public PodCheck check() {
    if (changed && !isDone()) {
      changed = false;
      boolean freed = preemptionsSeen != simulation.preempted().size();
      boolean stale = eachAfresh || freed || !check.isCurrent();
      if (stale) {
        unpromisedRefusal = hasUnpromisedRefusal();
        check = simulation.prepare(eachAfresh || check.expires() ? pods.get(next) : check.pod());
        eachAfresh |= check.reads(Reads.ANYTHING);
      }
      if ((freed || unlike) && picker != null) {
        // No refusal outlasts the leaving of pods.
        preemptionsSeen = simulation.preempted().size();
        search = picker.search(check, allowed);
      } else if (search != null) {
        search.clusterChanged(stale);
      }
    }
    return check;
  }

  /** See {@link PodCheck#hasUnpromisedRefusal}. */
  boolean hasUnpromisedRefusal() {
    return unpromisedRefusal || check.hasUnpromisedRefusal();
  }

  /** Tells that nodes or other pods were added or taken back since the last step. */
  public void clusterChanged() {
    changed = true;
    if (victims != null && ownPreemptions != simulation.preempted().size()) {
      victims.othersPreempted();
    }
  }

  /**
   * Places up to {@code most} pods on the picked node, or one by preemption. Returns false if none,
   * or time is up.
   */
  public boolean step(int most) {
    if (isDone() || simulation.deadline().isSpent()) {
      return false;
    }
    PodCheck current = check();
    int slot = requireNonNull(search).next(current);
    if (slot == NodePicker.NONE) {
      return preempt();
    }
    placeOn(slot, search.fillsNodes() ? most : 1);
    return true;
  }

  /** The PostFilter step: makes room for the next pod and places it, if it may and can. */
  private boolean preempt() {
    Preemptions preemptions = simulation.preemptions();
    if (preemptions == null || preemptions.ineligibility(check.pod()) != null) {
      return false;
    }
    if (victims == null || unlike) {
      BitSet slots = requireNonNull(picker).slots();
      victims = new VictimSearch(preemptions, allowed.and(slots::get));
    }
    Preemption chosen = victims.choose(check, pods.get(next), next);
    changed = true;
    if (chosen != null) {
      preemptions.carryOut(chosen);
      ownPreemptions = preemptions.made().size();
      place(requireNonNull(simulation.state().node(chosen.node())), 1);
    }
    return chosen != null;
  }

  /** Places up to {@code most} pods on a node that {@link #check} has just accepted. */
  void placeOn(int slot, int most) {
    NodeState node = simulation.at(slot);
    int wanted = eachAfresh ? 1 : Math.min(most, end - next);
    place(node, wanted == 1 ? 1 : Math.min(wanted, check.room(node)));
  }

  private void place(NodeState node, int count) {
    if (simulation.keepsNames()) {
      pods.subList(next, next + count)
          .forEach(pod -> simulation.state().addPod(simulation.at(node.slot()), pod));
    } else {
      simulation.state().addSimulated(node, check.pod(), pods, next, count);
    }
    listener.placed(check, next, count, node);
    next += count;
    changed = true;
  }

  /**
   * Returns whether pods are left, and a node that differs only in its name from the one just
   * filled under a check is sure to take as many of them.
   */
  boolean faresAlikeOnLikeNodes(PodCheck used) {
    return !isDone()
        && check().equals(used)
        && !eachAfresh
        && !used.expires()
        && !used.readsOtherNodes()
        && simulation.state().nominations() == Nominations.NONE
        && used.isPlain();
  }

  List<Pod> pods() {
    return pods;
  }

  /** Counts up to {@code most} pods as placed, with no change to the cluster; returns how many. */
  int passOver(int most) {
    int count = Math.min(most, end - next);
    next += count;
    return count;
  }

  /** Gives up on the next pod, and on those after it that are sure to fare the same. */
  List<Pod> skip() {
    int first = next;
    boolean alone = unlike || (eachAfresh && hasUnpromisedRefusal());
    next = alone && !simulation.deadline().ranOut() ? next + 1 : end;
    changed = true;
    return pods.subList(first, next);
  }
}
