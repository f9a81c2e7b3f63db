package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.quota.QuotaLimit;
import java.util.List;
import java.util.Optional;

/**
 * What stands between one pod and a node, and what would give it one. Immutable.
 *
 * @param leavingNodes the nodes that take the pod but are being deleted; no fix relies on them
 * @param quota the quota that refuses the pod, if it is yet to be created
 * @param nearest a few nodes that refuse it for different reasons, the nearest first; empty if it
 *     has a place
 * @param fixes alternatives, the smallest first; empty if it has a place, or if none was found
 * @param dismissed changes that would give it a node but cannot be made, each with the reason
 * @param stoppedBy present if the search was cut short, so that there may be other fixes
 */
public record Advice(
    Pod pod,
    List<String> leavingNodes,
    Optional<QuotaLimit> quota,
    List<NearNode> nearest,
    List<Fix> fixes,
    List<String> dismissed,
    Optional<StopReason> stoppedBy) {

  /** A node, with everything that keeps the pod off it. */
  public record NearNode(String node, List<Lack> lacks) {
    /** Copies the list. */
    public NearNode {
      lacks = List.copyOf(lacks);
    }
  }

  /**
   * One thing that keeps a pod off a node.
   *
   * @param description a clause whose subject is the node, such as {@code lacks 300m cpu}
   */
  public record Lack(Cause cause, String description) {}

  /** The rule behind a {@link Lack}. More may be added. */
  public enum Cause {
    RESOURCES,
    CORDON,
    TAINT,
    NODE_SELECTOR,
    POD_AFFINITY,
    POD_ANTI_AFFINITY,
    SPREAD,
    PORT,
    VOLUME,
    DEVICES,
    OTHER
  }

  /** Copies the lists. */
  public Advice {
    leavingNodes = List.copyOf(leavingNodes);
    nearest = List.copyOf(nearest);
    fixes = List.copyOf(fixes);
    dismissed = List.copyOf(dismissed);
  }
}
