package dev.headroom.estimator.timeline;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.scaleup.NewNode;
import java.util.List;
import java.util.Optional;

/**
 * What a rollout or a drain does to the cluster as a whole. Immutable.
 *
 * @param pending the pods that it leaves without a node, the replacements of victims included
 * @param alreadyPending those that had no node before, and still have none
 * @param uncreated the pods that a controller still owes, each with the reason: a quota, or a
 *     StatefulSet's order. A workload is named by its first
 * @param newNodes those that the autoscaler adds
 * @param warnings what was doubtful or could not be simulated
 */
public record Aftermath(
    List<Unplaced> pending,
    List<Pod> alreadyPending,
    List<Uncreated> uncreated,
    List<Preemption> preemptions,
    List<NewNode> newNodes,
    Optional<StopReason> stoppedBy,
    List<String> warnings) {
  /** A pod that its controller does not make. */
  public record Uncreated(Pod pod, String reason) {}

  /** Copies the lists. */
  public Aftermath {
    pending = List.copyOf(pending);
    alreadyPending = List.copyOf(alreadyPending);
    uncreated = List.copyOf(uncreated);
    preemptions = List.copyOf(preemptions);
    newNodes = List.copyOf(newNodes);
    warnings = List.copyOf(warnings);
  }

  /** Returns whether the simulation ran to its end, and every pod that it touched runs again. */
  public boolean isClean() {
    return pending.isEmpty() && uncreated.isEmpty() && stoppedBy.isEmpty();
  }
}
