package dev.headroom.estimator.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.estimator.PodGroup;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.Profile;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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

  /** Returns the present version of the node in a slot that is known to be in use. */
  public NodeState at(int slot) {
    return requireNonNull(state.at(slot));
  }

  /** Returns the slots of all nodes, in order. */
  public int[] slots() {
    return state.nodes().stream().mapToInt(NodeState::slot).toArray();
  }

  /** Returns the warnings about some pods; of those with one spec, only the first is named. */
  public List<String> warningsAbout(List<PodGroup> groups) {
    Set<PodSpec> seen = new HashSet<>();
    List<String> warnings = new ArrayList<>();
    for (PodGroup group : groups) {
      if (!group.pods().isEmpty() && seen.add(group.pods().get(0).spec())) {
        warnings.addAll(checker.warnings(group.pods().get(0)));
      }
    }
    return warnings;
  }

  @Override
  public void close() {
    fork.close();
  }
}
