package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.Workload;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.internal.preemption.Preemptions;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Reasons;
import dev.headroom.predicates.internal.framework.Likeness;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import dev.headroom.snapshot.internal.state.ThreadCheck;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One question's workbench: a fork of a delta snapshot, which closing reverts. One thread only. */
public final class Simulation implements AutoCloseable {
  private final ClusterSnapshot snapshot;
  private final DeltaState state;
  private final PredicateChecker checker;
  private final Profile profile;
  private final Deadline deadline;
  private final ThreadCheck inUse;
  private final Fork fork;
  private final Map<PodSpec, Boolean> toldApart = new HashMap<>();
  private final List<Pod> expected = new ArrayList<>();
  private @Nullable Preemptions preemptions;
  private boolean keepsNames;

  public Simulation(ClusterSnapshot given, PredicateChecker checker, Deadline deadline) {
    this.snapshot =
        given instanceof DeltaClusterSnapshot ? given : DeltaClusterSnapshot.copyOf(given);
    this.state = snapshot.unwrap(DeltaState.class).orElseThrow();
    this.checker = checker;
    this.profile = Profile.of(checker);
    this.deadline = deadline;
    this.inUse = ThreadCheck.enter(snapshot);
    state.trim();
    this.fork = snapshot.openFork();
  }

  public ClusterSnapshot snapshot() {
    return snapshot;
  }

  public DeltaState state() {
    return state;
  }

  public PredicateChecker checker() {
    return checker;
  }

  public Profile profile() {
    return profile;
  }

  public Deadline deadline() {
    return deadline;
  }

  /**
   * Lets pods that fit nowhere preempt from now on, if the checker is {@linkplain
   * PredicateChecker#preempting preempting}. Only a question that reports the victims may ask.
   */
  public void allowPreemption() {
    if (preemptions == null && profile.isPreempting()) {
      preemptions = new Preemptions(snapshot, profile);
    }
  }

  /**
   * Lets the pods that are placed from now on be found by name, so that they can leave again and be
   * preempted. Their names must be new.
   */
  public void keepNames() {
    keepsNames = true;
  }

  boolean keepsNames() {
    return keepsNames;
  }

  /** Returns null unless pods may preempt. */
  public @Nullable Preemptions preemptions() {
    return preemptions;
  }

  /** Returns the preemptions that stand, as a view. */
  public List<Preemption> preempted() {
    return preemptions == null ? List.of() : preemptions.made();
  }

  public PodCheck prepare(Pod pod) {
    return profile.prepare(snapshot, pod);
  }

  /** Counts the refusals that the nodes in some slots give a pod. It uses the set up. */
  public Reasons reasons(Pod pod, BitSet slots) {
    return prepare(pod).refusals(state, slots).toReasons(List.of());
  }

  /** Returns the present version of the node in a slot that is known to be in use. */
  public NodeState at(int slot) {
    return requireNonNull(state.at(slot));
  }

  /** Returns the slots of all nodes, in order. */
  public int[] slots() {
    return state.occupiedSlots().stream().toArray();
  }

  /** Returns the warnings about some pods; of those with one spec, only the first is named. */
  public List<String> warningsAbout(List<PodGroup> groups) {
    return new PodWarnings(checker)
        .addAll(groups.stream().flatMap(group -> group.pods().stream().limit(1)).toList())
        .toList();
  }

  /** Returns what makes pods alike to the filters, given all that may join the cluster. */
  public Likeness likeness(List<Collection<Pod>> joining) {
    return new Likeness(profile, state, joining, ExtensionPoint.FILTER);
  }

  /**
   * Tells of workloads that will join the cluster together, and so may read each other's labels.
   */
  public void expect(List<Workload> workloads) {
    workloads.forEach(workload -> expected.add(workload.template()));
    toldApart.clear();
  }

  /**
   * Returns whether some selector reads the labels in which the copies of a pod differ, so that
   * none can stand for another. O(1) for a pod without {@link ReplicaLabels}.
   */
  public boolean tellsApart(Pod replica) {
    return ReplicaLabels.areOn(replica)
        && (replica.spec().trait(ReplicaLabels.Terms.class) != null
            || toldApart.computeIfAbsent(
                replica.spec(),
                unused -> likeness(List.of(List.of(replica), expected)).readsReplicaLabels()));
  }

  /** Sorts pods into groups that the filters treat alike. */
  public List<PodGroup> group(Collection<Pod> pods, Collection<Pod> joining) {
    return likeness(List.of(pods, joining)).group(pods).stream().map(PodGroup::ofAlike).toList();
  }

  /**
   * Cuts a queue into runs of pods that follow each other, and that the scores treat alike too. A
   * gang's members stay apart.
   */
  public List<PodGroup> runs(List<Pod> queue, Collection<Pod> joining) {
    Likeness likeness =
        new Likeness(
            profile, state, List.of(queue, joining), ExtensionPoint.FILTER, ExtensionPoint.SCORE);
    IdentityHashMap<Pod, Pod> firstOfItsKind = new IdentityHashMap<>(queue.size());
    likeness
        .group(queue)
        .forEach(alike -> alike.forEach(pod -> firstOfItsKind.put(pod, alike.get(0))));
    List<PodGroup> runs = new ArrayList<>();
    for (int first = 0, end = 1; first < queue.size(); first = end++) {
      Pod kind = requireNonNull(firstOfItsKind.get(queue.get(first)));
      while (end < queue.size()
          && GangMember.of(kind) == null
          && kind.equals(firstOfItsKind.get(queue.get(end)))) {
        end++;
      }
      runs.add(PodGroup.ofAlike(queue.subList(first, end)));
    }
    return runs;
  }

  /** Puts a pod that comes with its node there, without asking the filters. */
  public void addDaemon(String node, Pod daemon) {
    state.addSimulated(requireNonNull(state.node(node)), daemon, List.of(daemon), 0, 1);
  }

  @Override
  public void close() {
    try (inUse) {
      fork.close();
    }
  }
}
