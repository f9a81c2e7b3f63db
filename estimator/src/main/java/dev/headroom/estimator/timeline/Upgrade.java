package dev.headroom.estimator.timeline;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Share;
import java.util.List;

/**
 * How a drain replaces its nodes. A wave takes {@code maxSurge} nodes whose replacements come
 * first, and {@code maxUnavailable} more whose replacements come once they are gone. Immutable.
 *
 * @param maxSurge a percentage is of the selected nodes, rounded up
 * @param maxUnavailable likewise, rounded down; if both come to 0, it is 1
 * @param groups a node is replaced by one of the first group that contains it, or else by its like
 * @param onto if not empty, the groups of the new nodes; each node gets the one most like it, by
 *     zone and then by other labels
 */
public record Upgrade(
    Share maxSurge, Share maxUnavailable, List<NodeGroup> groups, List<NodeGroup> onto) {
  /**
   * Copies the lists.
   *
   * @throws IllegalArgumentException if both limits are 0
   */
  public Upgrade {
    if (maxSurge.amount() == 0 && maxUnavailable.amount() == 0) {
      throw new IllegalArgumentException(
          "an upgrade with no surge and no unavailable node cannot begin");
    }
    groups = List.copyOf(groups);
    onto = List.copyOf(onto);
  }

  /** Returns an upgrade that replaces each node by one of its own group. */
  public static Upgrade of(int maxSurge, int maxUnavailable, List<NodeGroup> groups) {
    return new Upgrade(Share.of(maxSurge), Share.of(maxUnavailable), groups, List.of());
  }
}
