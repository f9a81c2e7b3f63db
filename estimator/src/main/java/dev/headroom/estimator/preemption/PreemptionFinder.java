package dev.headroom.estimator.preemption;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.internal.preemption.Preemptions;
import dev.headroom.estimator.internal.preemption.VictimSearch;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Says whom kube-scheduler would evict for a pod that fits nowhere. It compares every node, where
 * the scheduler may stop after 100.
 *
 * <p>Immutable and thread-safe; the snapshot stays as it was. The first question on a snapshot
 * sorts each node's pods, and later ones only those of nodes that have changed.
 */
public final class PreemptionFinder {
  private final PredicateChecker checker;

  /** Makes a finder that follows a checker's filters. */
  public PreemptionFinder(PredicateChecker checker) {
    this.checker = checker;
  }

  /**
   * Returns the node and the victims, or nothing if preemption does not help. For a pod that waits
   * for lower pods to leave its nominated node, these are those pods. O(nodes), and O(pods) at
   * worst.
   *
   * @param pod one that no node takes as it is
   */
  public Optional<Preemption> find(ClusterSnapshot snapshot, Pod pod) {
    return ask(
        snapshot,
        (simulation, preemptions) ->
            preemptions.ineligibility(pod) != null
                ? Optional.empty()
                : underWay(simulation, pod)
                    .or(
                        () ->
                            Optional.ofNullable(
                                new VictimSearch(preemptions, slot -> true)
                                    .choose(simulation.prepare(pod), pod, 0))));
  }

  private static Optional<Preemption> underWay(Simulation simulation, Pod pod) {
    NodeState node = simulation.state().node(pod.status().nominatedNode());
    if (node == null || !simulation.prepare(pod).isResolvable(node)) {
      return Optional.empty();
    }
    List<Pod> leaving =
        node.pods().stream()
            .filter(
                each ->
                    each.status().terminating() && each.spec().priority() < pod.spec().priority())
            .sorted(Comparator.comparingInt((Pod each) -> each.spec().priority()).reversed())
            .toList();
    boolean enough =
        !leaving.isEmpty()
            && simulation.prepare(pod).refusalWithout(node, leaving, each -> true) == null;
    return enough ? Optional.of(new Preemption(pod, node.name(), leaving, 0, 0)) : Optional.empty();
  }

  /**
   * Counts the nodes that give each reason why preempting there does not help, in the scheduler's
   * words, the most common first. O(pods of lower priority).
   */
  public Map<String, Integer> refusals(ClusterSnapshot snapshot, Pod pod) {
    return ask(
        snapshot,
        (simulation, preemptions) -> {
          String ineligible = preemptions.ineligibility(pod);
          return ineligible != null
              ? Map.of(ineligible, snapshot.nodeCount())
              : new VictimSearch(preemptions, slot -> true).refusals(simulation.prepare(pod));
        });
  }

  private <T> T ask(ClusterSnapshot snapshot, BiFunction<Simulation, Preemptions, T> question) {
    try (Simulation simulation =
        new Simulation(snapshot, checker.preempting(), new Deadline(Limits.DEFAULT))) {
      simulation.allowPreemption();
      return question.apply(simulation, requireNonNull(simulation.preemptions()));
    }
  }
}
