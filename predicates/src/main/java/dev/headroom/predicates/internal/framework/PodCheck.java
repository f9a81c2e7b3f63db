package dev.headroom.predicates.internal.framework;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.predicates.Reasons;
import dev.headroom.predicates.Refusal;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.index.Assumptions;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.Nominations;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One pod's scheduling cycle after PreFilter: the constraints that each node must meet. */
public final class PodCheck {

  /** From {@link #obstacle}: the node refuses only because of the pods nominated to it. */
  public static final Constraint NOMINATED_PODS =
      new Constraint(Reads.DOMAIN) {
        @Override
        public boolean accepts(NodeState node) {
          return false;
        }
      };

  private final ClusterSnapshot snapshot;
  private final Indexes cluster;
  private final Pod pod;
  private final int version;
  private final PreFilterRun decided;
  private final List<Constraint> constraints;
  private final boolean expires;
  private boolean unpromisedRefusal;

  /** In a trial of preemption, the pods that were taken from the one node that is asked about. */
  private List<Pod> evicted = List.of();

  PodCheck(List<Profile.Step> steps, ClusterSnapshot snapshot, Indexes cluster, Pod pod) {
    this.snapshot = snapshot;
    this.cluster = cluster;
    this.pod = pod;
    this.decided = new PreFilterRun(steps, pod, cluster);
    this.constraints = decided.constraints;
    this.version = cluster.version();
    boolean anyExpires = reads(Reads.ANYTHING);
    for (int i = 0; i < constraints.size(); i++) {
      anyExpires |= constraints.get(i).expires();
    }
    this.expires = anyExpires;
    this.unpromisedRefusal = decided.podRefusal != null && constraints.get(0).reads() != Reads.NODE;
  }

  public Pod pod() {
    return pod;
  }

  /** Returns the constraints, which must not be changed. */
  public List<Constraint> constraints() {
    return constraints;
  }

  public @Nullable Refusal podRefusal() {
    return decided.podRefusal;
  }

  /** Returns whether some plugin has said that it reads just this. */
  public boolean reads(Reads what) {
    boolean reads = what == Reads.ANYTHING && decided.readsAnything;
    for (int i = 0; i < constraints.size(); i++) {
      reads |= constraints.get(i).reads() == what;
    }
    return reads;
  }

  /** Returns whether adding a node can make a placement that this check allowed wrong. */
  public boolean readsOtherNodes() {
    return reads(Reads.DOMAIN) || reads(Reads.ANYTHING);
  }

  /**
   * Returns whether a constraint has refused a node without saying what would lift that. Planning
   * goes by this, not by what a plugin might do, so one that never refuses changes no plan.
   */
  public boolean hasUnpromisedRefusal() {
    return unpromisedRefusal;
  }

  /** Returns whether any change to the cluster calls for a new PreFilter. */
  public boolean expires() {
    return expires;
  }

  /** Returns whether, on a delta snapshot, this still serves after pods or nodes were added. */
  public boolean isCurrent() {
    return !expires && version == cluster.version();
  }

  /** Returns whether node tests and free resources alone decide. */
  public boolean isPlain() {
    return constraints.stream().allMatch(constraint -> constraint.bulk().isPlain());
  }

  /** Returns the free resources that the pod needs, or null if no plugin checks them. */
  public BulkCounting.@Nullable Demand demand() {
    BulkCounting.Demand demand = null;
    for (int i = 0; i < constraints.size() && demand == null; i++) {
      demand = constraints.get(i).bulk().demand();
    }
    return demand;
  }

  public boolean accepts(NodeState node) {
    return obstacle(node) == null;
  }

  /** Returns a constraint that refuses a node, or null. */
  public @Nullable Constraint obstacle(NodeState node) {
    int refusing = firstRefusing(node);
    if (refusing >= 0) {
      return constraints.get(refusing);
    }
    return isHeld(node) && withNominatedPods(node, PodCheck::firstRefusing) >= 0
        ? NOMINATED_PODS
        : null;
  }

  private int firstRefusing(NodeState node) {
    for (int i = 0; i < constraints.size(); i++) {
      Constraint constraint = constraints.get(i);
      if (!constraint.accepts(node)) {
        unpromisedRefusal |=
            constraint.reads() == Reads.PODS || constraint.reads() == Reads.ANYTHING;
        return i;
      }
    }
    return -1;
  }

  /**
   * Returns why a node refuses the pod, or null. As in the scheduler, nominated pods come first.
   */
  public @Nullable Refusal refusal(NodeState node) {
    Refusal whileHeld =
        isHeld(node)
            ? withNominatedPods(node, (check, held) -> Optional.ofNullable(check.ownRefusal(held)))
                .orElse(null)
            : null;
    return whileHeld != null ? whileHeld : ownRefusal(node);
  }

  private @Nullable Refusal ownRefusal(NodeState node) {
    int refusing = firstRefusing(node);
    return refusing < 0
        ? null
        : new Refusal(
            decided.owners.get(refusing).plugin().name(), constraints.get(refusing).reasons(node));
  }

  /**
   * Gathers the refusals of the nodes in some slots, a constraint at a time. It uses the set up.
   */
  public RefusalTally refusals(DeltaState state, BitSet slots) {
    boolean many = slots.cardinality() > 1;
    RefusalTally tally = new RefusalTally(slots);
    for (Pod nominated : state.nominations().all()) {
      NodeState node = state.node(nominated.status().nominatedNode());
      if (node != null && slots.get(node.slot())) {
        tally.settle(node.slot(), refusal(node));
      }
    }
    int[] noCopies = new int[many ? state.slotLimit() : 0];
    for (Constraint constraint : constraints) {
      BitSet asked = tally.slotsFor(constraint.reads());
      if (!many || !constraint.bulk().refusalsAfter(state, noCopies, asked, tally)) {
        for (int slot = asked.nextSetBit(0); slot >= 0; slot = asked.nextSetBit(slot + 1)) {
          NodeState node = requireNonNull(state.at(slot));
          if (!constraint.accepts(node)) {
            tally.add(slot, constraint.reasons(node));
          }
        }
      }
      tally.endOf(constraint);
    }
    return tally;
  }

  /**
   * Returns why all nodes would refuse once each slot had taken its copies, or null if only placing
   * them can tell.
   */
  public @Nullable Reasons reasonsAfter(DeltaState state, int[] copies) {
    if (state.nominations() != Nominations.NONE || reads(Reads.ANYTHING)) {
      return null;
    }
    RefusalTally tally = new RefusalTally(state.occupiedSlots());
    for (Constraint constraint : constraints) {
      if (!constraint
          .bulk()
          .refusalsAfter(state, copies, tally.slotsFor(constraint.reads()), tally)) {
        return null;
      }
      tally.endOf(constraint);
    }
    return tally.toReasons(List.of());
  }

  /**
   * Returns the most copies that a node could ever take, by the constraints that read no more than
   * this.
   */
  public int ceiling(NodeState node, Reads most) {
    int ceiling = Integer.MAX_VALUE;
    for (int i = 0; i < constraints.size(); i++) {
      Constraint constraint = constraints.get(i);
      if (constraint.reads().compareTo(most) <= 0) {
        if (!constraint.accepts(node)) {
          return 0;
        }
        ceiling = constraint.expires() ? ceiling : Math.min(ceiling, constraint.room(node));
      }
    }
    return ceiling;
  }

  /** Returns how many copies in a row an accepted node takes; see {@link Constraint#room}. */
  public int room(NodeState node) {
    int room = ownRoom(node);
    if (room > 1 && isHeld(node)) {
      return readsOtherNodes() ? 1 : Math.min(room, withNominatedPods(node, PodCheck::ownRoom));
    }
    return room;
  }

  private int ownRoom(NodeState node) {
    int room = expires ? 1 : Constraint.UNLIMITED - node.podCount();
    for (int i = 0; i < constraints.size() && room > 1; i++) {
      room = Math.min(room, constraints.get(i).room(node));
    }
    return room;
  }

  /** Returns the slots that fail a node test, as a new set. O(nodes / 64) once indexed. */
  public BitSet ruledOut(DeltaState state) {
    BitSet slots = new BitSet();
    for (Constraint constraint : constraints) {
      Predicate<Node> test = constraint.bulk().nodeTest();
      if (test != null) {
        slots.or(state.rejectedBy(test));
      }
    }
    return slots;
  }

  /** Returns whether nominated pods hold room on a node against this pod. */
  public boolean isHeld(NodeState node) {
    return cluster.nominations() != Nominations.NONE
        && !cluster.nominations().ahead(pod, node.name()).isEmpty();
  }

  /** Returns whether the first constraint to refuse a node leaves hope for preemption. */
  public boolean isResolvable(NodeState node) {
    Optional<Boolean> whileHeld =
        isHeld(node) ? withNominatedPods(node, PodCheck::ownResolvable) : Optional.empty();
    return whileHeld.or(() -> ownResolvable(node)).orElse(false);
  }

  private Optional<Boolean> ownResolvable(NodeState node) {
    int refusing = firstRefusing(node);
    return refusing < 0
        ? Optional.empty()
        : Optional.of(constraints.get(refusing).resolvable(node));
  }

  /**
   * Returns why a node would refuse the pod without some of its pods, or null. Only the plugins
   * that those pods can move are asked again. This check may be {@linkplain #isCurrent stale}
   * afterwards.
   *
   * @param asked the constraints that count
   */
  public @Nullable Refusal refusalWithout(
      NodeState node, List<Pod> victims, Predicate<Constraint> asked) {
    boolean held = isHeld(node);
    List<Profile.Step> again = new ArrayList<>();
    Refusal standing = null;
    // A refusal that stands is the answer, unless an earlier plugin refuses too.
    for (int i = 0; i < constraints.size() && standing == null; i++) {
      Constraint constraint = constraints.get(i);
      if (!asked.test(constraint)) {
        continue;
      }
      boolean moved = victims.stream().anyMatch(constraint::isMovedBy);
      if (!moved && !constraint.accepts(node)) {
        standing = new Refusal(decided.owners.get(i).plugin().name(), constraint.reasons(node));
      } else if (moved
          || (held && constraint.reads() != Reads.NODE && constraint.seesNominatedPods())) {
        again.add(decided.owners.get(i));
      }
    }
    if (again.isEmpty()) {
      return standing;
    }
    try (Fork unused = snapshot.openFork()) {
      victims.forEach(victim -> snapshot.removePod(victim.namespace(), victim.name()));
      Indexes after = Indexes.of(snapshot);
      NodeState emptier = requireNonNull(after.node(node.name()));
      PodCheck check = new PodCheck(decided.inOrder(again), snapshot, after, pod);
      check.evicted = victims;
      check.constraints.forEach(constraint -> constraint.noteEvicted(emptier, victims));
      Refusal refusal = check.refusal(emptier);
      return refusal == null ? standing : refusal;
    }
  }

  /** Asks again with the nominated pods in place, but not the plugins that skipped the pod. */
  private <T> T withNominatedPods(NodeState node, BiFunction<PodCheck, NodeState, T> question) {
    List<Profile.Step> active = decided.inOrder(decided.owners);
    try (Fork unused = snapshot.openFork()) {
      List<Pod> ahead = cluster.nominations().ahead(pod, node.name());
      for (Pod nominated : ahead) {
        snapshot.forceAddPod(Assumptions.onlyNominated(nominated, cluster.objects()), node.name());
      }
      Indexes held = Indexes.of(snapshot);
      PodCheck check = new PodCheck(active, snapshot, held, pod);
      for (int i = 0; i < check.constraints.size(); i++) {
        Constraint before = constraints.get(decided.owners.indexOf(check.decided.owners.get(i)));
        if (before.seesNominatedPods()) {
          check.constraints.get(i).noteNominated(node, ahead);
          check.constraints.get(i).noteEvicted(node, evicted);
        } else {
          check.constraints.set(i, before);
        }
      }
      T answer = question.apply(check, requireNonNull(held.node(node.name())));
      unpromisedRefusal |= check.unpromisedRefusal;
      return answer;
    }
  }
}
