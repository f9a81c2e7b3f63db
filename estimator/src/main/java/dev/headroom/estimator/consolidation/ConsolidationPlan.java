package dev.headroom.estimator.consolidation;

import dev.headroom.estimator.Placement;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaleup.NewNode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Steps towards a cheaper fleet. Each saves money and leaves every pod running, so they can be
 * followed up to any point. Immutable.
 *
 * <p>The costs are those of the nodes that have a price, and are absent if none has.
 *
 * @param costPerHour after the last step
 * @param costLowerBound no fleet of present nodes and of the groups' runs these pods for less, even
 *     if nothing kept any node
 * @param steps those that save most for each move come first, unless they rely on an earlier one
 * @param holdbacks why the other nodes stay, with the most waste first
 * @param unpriced the nodes that have no price; they stay, and are missing from every cost
 * @param stoppedBy present if time ran out, which makes the plan partial but no less valid
 * @param warnings what was doubtful or could not be simulated
 */
public record ConsolidationPlan(
    OptionalDouble costPerHourBefore,
    OptionalDouble costPerHour,
    OptionalDouble costLowerBound,
    List<Step> steps,
    List<Holdback> holdbacks,
    List<String> unpriced,
    Optional<StopReason> stoppedBy,
    List<String> warnings) {
  /** Copies the lists. */
  public ConsolidationPlan {
    steps = List.copyOf(steps);
    holdbacks = List.copyOf(holdbacks);
    unpriced = List.copyOf(unpriced);
    warnings = List.copyOf(warnings);
  }

  /** Returns the number of moves in all steps. A pod may move in more than one. O(steps). */
  public int moves() {
    return steps.stream().mapToInt(step -> step.moves().size()).sum();
  }

  /**
   * One step, which replays thus: the new nodes appear; the nodes to remove are cordoned; each move
   * in turn takes the pod off its node and places its {@link dev.headroom.core.Pod#replacement};
   * and then the cordoned nodes are deleted.
   *
   * @param add the new nodes, with what they hold at the end of this step
   * @param moves of the pods as the snapshot has them, even where an earlier step has moved them
   * @param remove the names of nodes that the cluster had before the plan
   */
  public record Step(
      List<NewNode> add, List<Placement> moves, List<String> remove, double savingsPerHour) {
    /** Copies the lists. */
    public Step {
      add = List.copyOf(add);
      moves = List.copyOf(moves);
      remove = List.copyOf(remove);
    }
  }

  /**
   * Nodes that stay for one reason.
   *
   * @param reason a sentence about each of the nodes, which names the budget, pod or annotation
   * @param waits whether time alone lifts it
   * @param wastePerHour what the nodes cost beyond their pods' share of the lower bound: an
   *     estimate of the most that lifting the reason would save
   */
  public record Holdback(
      Cause cause, String reason, boolean waits, List<String> nodes, double wastePerHour) {
    /** Copies the list. */
    public Holdback {
      nodes = List.copyOf(nodes);
    }
  }
}
