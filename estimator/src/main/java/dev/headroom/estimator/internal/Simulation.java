package dev.headroom.estimator.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.Profile;
import dev.headroom.predicates.internal.ReasonCounts;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One question's workbench: a fork of a delta snapshot, which closing reverts. One thread only. */
public final class Simulation implements AutoCloseable {
  private final ClusterSnapshot snapshot;
  private final DeltaState state;
  private final PredicateChecker checker;
  private final Profile profile;
  private final Budget budget;
  private final Fork fork;

  public Simulation(ClusterSnapshot given, PredicateChecker checker, Budget budget) {
    this.snapshot =
        given instanceof DeltaClusterSnapshot ? given : DeltaClusterSnapshot.copyOf(given);
    this.state = snapshot.unwrap(DeltaState.class).orElseThrow();
    this.checker = checker;
    this.profile = Profile.of(checker);
    this.budget = budget;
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

  public Budget budget() {
    return budget;
  }

  public PodCheck prepare(Pod pod) {
    return profile.prepare(snapshot, pod);
  }

  /** Counts the refusals that the nodes in some slots give a pod. It uses the set up. */
  public ReasonCounts reasons(Pod pod, BitSet slots) {
    return prepare(pod).reasons(state, slots);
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

  /** Gives lists of like pods their reasons, asking once a list where the plugins allow it. */
  public List<Unplaced> explain(
      List<List<Pod>> leftovers, Function<Pod, Map<String, Integer>> reasons) {
    PodRuns<Map<String, Integer>> unplaced = new PodRuns<>();
    for (List<Pod> pods : leftovers) {
      int first = 0;
      while (first < pods.size()) {
        boolean late = budget.ranOut();
        int count = !late && prepare(pods.get(first)).isOpaque() ? 1 : pods.size() - first;
        unplaced.add(pods, first, count, late ? Map.of() : reasons.apply(pods.get(first)));
        first += count;
      }
    }
    return unplaced.expand(Unplaced::new);
  }

  @Override
  public void close() {
    fork.close();
  }
}
