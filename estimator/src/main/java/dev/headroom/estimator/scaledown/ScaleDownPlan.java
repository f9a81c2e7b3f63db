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
 * ToBeDeletedByClusterAutoscaler}, take off all the pods that move, place each one's {@link
 * dev.headroom.core.Pod#replacement} in turn, and then delete the node. No pod moves twice.
 *
 * @param blocked every node that stays, in the snapshot's order
 * @param savingsPerHour what the removed nodes cost, if any node has a price
 * @param stoppedBy present if time ran out, which makes the plan partial but no less valid
 */
public record ScaleDownPlan(
    List<Removal> removable,
    List<Blocked> blocked,
    OptionalDouble savingsPerHour,
    Optional<StopReason> stoppedBy,
    List<String> warnings) {
  /** A node that can go, and the new places of its pods. */
  public record Removal(String node, List<Placement> moves) {}

  /**
   * A node that stays.
   *
   * @param reason a sentence that names the pod, budget or filter responsible
   */
  public record Blocked(String node, Cause cause, String reason) {}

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
    NOT_EXAMINED
  }
}
