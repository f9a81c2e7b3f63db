package dev.headroom.estimator.binpacking;

import dev.headroom.core.Node;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.Unplaced;
import java.util.List;
import java.util.Optional;

/**
 * How many nodes of one template some pods need.
 *
 * @param nodes the new nodes, without their DaemonSet pods
 * @param placements in an order in which each passes every filter, once all the new nodes exist
 * @param unplaced the pods left over, with the refusals of the new nodes and of one more
 * @param stoppedBy the limit that left pods over, if one did
 * @param warnings what the pods use that is not simulated
 */
public record BinpackingEstimate(
    List<Node> nodes,
    List<Placement> placements,
    List<Unplaced> unplaced,
    Optional<StopReason> stoppedBy,
    List<String> warnings) {
  /** Returns the number of new nodes. */
  public int nodeCount() {
    return nodes.size();
  }
}
