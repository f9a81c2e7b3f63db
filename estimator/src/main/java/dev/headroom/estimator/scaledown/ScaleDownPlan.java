package dev.headroom.estimator.scaledown;

import dev.headroom.estimator.Placement;
import dev.headroom.estimator.StopReason;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Nodes that can all go together.
 *
 * <p>The plan replays in order. For each removal: taint the node {@code
 * ToBeDeletedByClusterAutoscaler}, take off all the pods that move, make each move in turn, and
 * then delete the node. No pod moves twice.
 *
 * @param blocked every other node, in the snapshot's order
 * @param savingsPerHour what the removed nodes cost, if any node has a price
 * @param stoppedBy present if time ran out, which makes the plan partial but no less valid
 * @param unpriced the removed nodes that have no price, and so are missing from the savings
 */
public record ScaleDownPlan(
    List<Removal> removable,
    List<Blocked> blocked,
    OptionalDouble savingsPerHour,
    Optional<StopReason> stoppedBy,
    List<String> warnings,
    List<String> unpriced) {
  /** Makes a plan whose savings leave no node out. */
  public ScaleDownPlan(
      List<Removal> removable,
      List<Blocked> blocked,
      OptionalDouble savingsPerHour,
      Optional<StopReason> stoppedBy,
      List<String> warnings) {
    this(removable, blocked, savingsPerHour, stoppedBy, warnings, List.of());
  }

  /**
   * A node that can go, and the new places of its pods.
   *
   * @param moves each of a pod's {@link dev.headroom.core.Pod#replacement}, which has the pod's
   *     name and no node
   * @param waitsFor the budgets, as {@code namespace/name}, that let its last pods go only once
   *     replacements of its first are ready
   */
  public record Removal(String node, List<Placement> moves, List<String> waitsFor) {
    /** Makes a removal whose pods may all go at once. */
    public Removal(String node, List<Placement> moves) {
      this(node, moves, List.of());
    }
  }

  /**
   * A node that stays.
   *
   * @param reason a sentence that names the pod, budget or filter responsible
   * @param waits whether time alone lifts that; if not, the node is blocked for good
   */
  public record Blocked(String node, Cause cause, String reason, boolean waits) {
    /** Makes a node that is blocked for good. */
    public Blocked(String node, Cause cause, String reason) {
      this(node, cause, reason, false);
    }
  }

  /** The kinds of thing that keep a node. Later releases may add more. */
  public enum Cause {
    /** The selector or the utilization threshold leaves it out. */
    NOT_A_CANDIDATE,
    /** An annotation on the node or one of its pods forbids it. */
    ANNOTATION,
    /** One of its pods may not be evicted. */
    UNMOVABLE_POD,
    /** A disruption budget has too few evictions left, or several cover one pod. */
    DISRUPTION_BUDGET,
    /** Its group is at its minimum size. */
    GROUP_MINIMUM,
    /** One of its pods fits on no other node. */
    NO_ROOM,
    /** It takes pods from a node that goes. */
    RECEIVES_PODS,
    /** A pending pod needs it. */
    PENDING_POD,
    /** Time ran out before its turn. */
    NOT_EXAMINED,
    /** It is a control plane node or a virtual one, which no autoscaler removes. */
    NOT_A_WORKER,
    /** It has not finished starting. */
    STARTING,
    /** It is being deleted already, and its pods have places. */
    LEAVING,
    /** In a consolidation: its NodePool's disruption settings forbid it. */
    NODE_POOL,
    /** In a consolidation: it has no price, so no step with it is known to save. */
    NO_PRICE,
    /** In a consolidation: no cheaper place was found for its pods. */
    NO_SAVING,
    /** In a consolidation: a limit on a group, a pool or the cluster forbids its replacement. */
    GROWTH_LIMIT,
    /** In a consolidation: its step would pass the most moves. */
    MOVE_LIMIT
  }
}
