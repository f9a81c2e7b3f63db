package dev.headroom.estimator.internal;

import dev.headroom.core.Node;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.StopReason;
import java.util.List;
import java.util.Optional;

/**
 * The outcome of a packing, detached from the snapshot.
 *
 * @param nodes the new nodes, in the order of their opening
 * @param placements pods tagged with their nodes' names
 * @param leftovers the pods that found no place
 * @param hitNodeLimit whether a node was wanted beyond {@link Limits#maxNodes}
 * @param settled whether the placements are known to replay with all new nodes present
 */
public record Packed(
    List<Opened> nodes,
    PodRuns<String> placements,
    List<PodGroup> leftovers,
    boolean hitNodeLimit,
    boolean settled) {
  /** A new node, and what it was made from. */
  public record Opened(Blueprint blueprint, Node node) {}

  public Optional<StopReason> stoppedBy(Budget budget) {
    return budget
        .stoppedBy()
        .or(() -> hitNodeLimit ? Optional.of(StopReason.NODE_LIMIT) : Optional.empty());
  }
}
