package dev.headroom.estimator.outage;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import java.util.List;
import java.util.Optional;

/**
 * The outcome of one or more outages, each taken alone.
 *
 * @param stoppedBy present if time ran out; the scenarios not reached are then missing
 */
public record OutageReport(
    List<Scenario> scenarios, Optional<StopReason> stoppedBy, List<String> warnings) {
  /**
   * One outage.
   *
   * @param name the label's value, or the name given with the selector
   * @param moves the new places, in an order in which each pod's {@link Pod#replacement} passes
   *     every filter
   * @param stranded the pods that find none, with the refusals of all nodes, failed ones included
   * @param recovery the nodes to add for the stranded pods, if there are any and groups were given
   * @param preemptions each comes just before its pod's move; the victims move or are stranded too
   * @param yielded the victims of negative priority that find no place. Giving way is what such
   *     placeholders are for, so they do not count as stranded
   */
  public record Scenario(
      String name,
      List<String> lostNodes,
      List<Placement> moves,
      List<Unplaced> stranded,
      Optional<ScaleUpPlan> recovery,
      List<Preemption> preemptions,
      List<Pod> yielded) {
    /** Makes a scenario in which nothing is preempted. */
    public Scenario(
        String name,
        List<String> lostNodes,
        List<Placement> moves,
        List<Unplaced> stranded,
        Optional<ScaleUpPlan> recovery) {
      this(name, lostNodes, moves, stranded, recovery, List.of(), List.of());
    }

    /** Returns the number of pods that need a new place; DaemonSet and mirror pods do not. */
    public int displaced() {
      return moves.size() + stranded.size();
    }
  }

  /** Returns whether every outage was simulated, and none strands a pod. O(scenarios). */
  public boolean survivesAll() {
    return stoppedBy.isEmpty()
        && scenarios.stream().allMatch(scenario -> scenario.stranded().isEmpty());
  }
}
