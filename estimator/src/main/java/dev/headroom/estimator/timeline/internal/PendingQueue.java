package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.preemption.Preemptions;
import dev.headroom.estimator.internal.scheduling.BestScore;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.Reasons;
import dev.headroom.snapshot.internal.index.PodClaims;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The pods that wait for a node, and the {@link Scheduler}'s turns at them: the highest priority
 * first, and then the oldest. A refused pod is tried again once the cluster has changed; in a large
 * cluster, where a refusal is costly, ever less often.
 */
final class PendingQueue {
  /** How many nodes are scored in all before a large cluster's are sampled. */
  private static final long EXACT_EFFORT = 50_000;

  private static final int PROMPT_RETRIES = 2;
  private static final int LONGEST_BACK_OFF = 30;
  private static final Comparator<Replica> BY_URGENCY =
      Comparator.comparingInt((Replica replica) -> replica.pod.spec().priority()).reversed();

  private final Simulation simulation;
  private final Order order;
  private final BestScore picker;
  private final List<Replica> waiting = new ArrayList<>();

  /**
   * Whether anything has happened since the last turn, and since the last in which all had a try.
   */
  private boolean changed;

  private boolean changedSinceAll;
  private boolean refusedAny;

  PendingQueue(Simulation simulation, Order order) {
    this.simulation = simulation;
    this.order = order;
    this.picker = BestScore.sampling(simulation, EXACT_EFFORT, order.ties());
  }

  void add(Replica replica) {
    waiting.add(replica);
  }

  /** Tells of something that may let a refused pod in. */
  void clusterChanged() {
    changed = true;
    changedSinceAll = true;
  }

  /** Returns the pods that are pending, as a view. */
  List<Replica> waiting() {
    waiting.removeIf(replica -> replica.state != Replica.State.PENDING);
    return waiting;
  }

  List<Replica> pinnedTo(String node) {
    return waiting().stream().filter(replica -> replica.pin.equals(node)).toList();
  }

  /** Returns whether a pod that the timeline created has ever had to wait. */
  boolean hasRefusedAny() {
    return refusedAny;
  }

  long effort() {
    return picker.effort();
  }

  /**
   * Places the pods whose turn it is.
   *
   * @param all whether to ignore back-offs
   */
  List<Placement> schedule(long step, boolean all) {
    List<Replica> due = new ArrayList<>();
    for (Replica replica : waiting()) {
      boolean again = all ? changedSinceAll : changed && replica.retryAt <= step;
      if ((replica.refusals == 0 || again)
          && !(replica.serial == 0 && PodLifecycle.isGated(replica.pod))) {
        due.add(replica);
      }
    }
    changed = false;
    changedSinceAll &= !all && due.size() < waiting.size();
    List<Replica> turn = order.shuffled(due);
    turn.sort(BY_URGENCY);
    List<Placement> placements = new ArrayList<>();
    for (int first = 0, end = 0; first < turn.size(); first = end) {
      String pin = turn.get(first).pin;
      while (end < turn.size() && turn.get(end).pin.equals(pin)) {
        end++;
      }
      place(turn.subList(first, end), pin, placements);
    }
    Set<Pod> placed = Collections.newSetFromMap(new IdentityHashMap<>());
    placements.forEach(each -> placed.add(each.pod()));
    boolean large = simulation.state().nodeCount() > BestScore.ALWAYS_SCORED;
    for (Replica replica : turn) {
      if (!placed.contains(replica.pod)) {
        refusedAny |= replica.serial > 0;
        int beyond = Math.min(++replica.refusals - PROMPT_RETRIES, LONGEST_BACK_OFF);
        replica.retryAt = large && beyond > 0 ? step + (2L << beyond) : step;
      }
    }
    if (!placements.isEmpty()) {
      clusterChanged();
    }
    return placements;
  }

  private void place(List<Replica> replicas, String pin, List<Placement> placements) {
    NodeState only = pin.isEmpty() ? null : simulation.state().node(pin);
    int onlySlot = only == null ? NodeState.NO_SLOT : only.slot();
    Preemptions preemptions = simulation.preemptions();
    if (preemptions != null) {
      preemptions.beginAt(order.choose(Math.max(1, simulation.state().slotLimit())));
    }
    try (Scheduler scheduler =
        new Scheduler(simulation, () -> picker, slot -> pin.isEmpty() || slot == onlySlot)) {
      List<Pod> pods = replicas.stream().map(replica -> replica.pod).toList();
      if (only != null) {
        // There is nothing to score, so only a pod that must preempt needs the queue.
        pods = new ArrayList<>(pods);
        pods.removeIf(pod -> scheduler.placeOn(pin, List.of(pod), 0, 1).isEmpty());
      }
      scheduler.place(new PodQueue(runs(pods)), NodeSource.NONE);
      placements.addAll(scheduler.placements().expand(Placement::new));
      scheduler.commit();
    }
  }

  /** Groups the pods that follow each other and are sure to score alike too. */
  private List<PodGroup> runs(List<Pod> pods) {
    List<PodGroup> groups = new ArrayList<>();
    for (int first = 0, end = 1; first < pods.size(); first = end++) {
      while (end < pods.size() && areTwins(pods.get(first), pods.get(end))) {
        end++;
      }
      groups.add(PodGroup.ofAlike(pods.subList(first, end)));
    }
    return groups;
  }

  private boolean areTwins(Pod one, Pod other) {
    return one.labels().equals(other.labels())
        && one.spec().equals(other.spec())
        && one.namespace().equals(other.namespace())
        && one.annotations().equals(other.annotations())
        && one.images().equals(other.images())
        && one.nodeName().equals(other.nodeName())
        && Objects.equals(one.controller(), other.controller())
        && one.status().nominatedNode().isEmpty()
        && other.status().nominatedNode().isEmpty()
        && !PodClaims.hasOwnClaimIn(one, simulation.state().objects())
        && !PodClaims.hasOwnClaimIn(other, simulation.state().objects());
  }

  /** Says why some of the pods have no node. */
  List<Unplaced> explain(List<Replica> replicas) {
    List<Unplaced> all = new ArrayList<>();
    List<Pod> unpinned = new ArrayList<>();
    for (Replica replica : replicas) {
      NodeState only = simulation.state().node(replica.pin);
      if (replica.serial == 0 && PodLifecycle.isGated(replica.pod)) {
        all.add(
            new Unplaced(
                replica.pod,
                Reasons.of(
                    Map.of("waiting for scheduling gates", simulation.state().nodeCount()))));
      } else if (only == null) {
        unpinned.add(replica.pod);
      } else {
        BitSet slot = new BitSet();
        slot.set(only.slot());
        all.add(new Unplaced(replica.pod, simulation.reasons(replica.pod, slot)));
      }
    }
    try (Scheduler scheduler = new Scheduler(simulation, () -> picker, NodePicker.EVERY_SLOT)) {
      all.addAll(scheduler.explain(runs(unpinned), List.of()));
    }
    return all;
  }
}
