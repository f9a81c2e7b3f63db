package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One round of planning: the option that was taken, and why each other group was not.
 *
 * @param rejected the other groups, in their order
 */
public record Decision(ExpansionOption chosen, List<Rejection> rejected) {
  /** Copies the list. */
  public Decision {
    rejected = List.copyOf(rejected);
  }

  /**
   * A node group that lost a round.
   *
   * @param option what it offered, or null if it could place no pod
   * @param reason a phrase for people, such as {@code least-waste: 1.25 against 0.4 for small}
   */
  public record Rejection(NodeGroup group, @Nullable ExpansionOption option, String reason) {}
}
