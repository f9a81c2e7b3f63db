package dev.headroom.estimator.timeline;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Pod;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Nodes to drain, and perhaps to replace. Immutable.
 *
 * <pre>{@code
 * DrainRequest.of(LabelSelector.of("pool", "blue")).withPendingPods(cluster.pendingPods())
 * }</pre>
 */
public final class DrainRequest {
  private final LabelSelector nodes;
  private final List<Pod> pendingPods;
  private final boolean forces;
  private final @Nullable Upgrade upgrade;
  private final @Nullable Autoscaling autoscaling;

  private DrainRequest(
      LabelSelector nodes,
      List<Pod> pendingPods,
      boolean forces,
      @Nullable Upgrade upgrade,
      @Nullable Autoscaling autoscaling) {
    this.nodes = nodes;
    this.pendingPods = List.copyOf(pendingPods);
    this.forces = forces;
    this.upgrade = upgrade;
    this.autoscaling = autoscaling;
  }

  /** Cordons and drains all the nodes that match a selector at once. */
  public static DrainRequest of(LabelSelector nodes) {
    return new DrainRequest(nodes, List.of(), false, null, null);
  }

  /** Returns this request with the cluster's pending pods, which a snapshot does not hold. */
  public DrainRequest withPendingPods(List<Pod> pods) {
    return new DrainRequest(nodes, pods, forces, upgrade, autoscaling);
  }

  /** Returns this request, but also evicting the pods that no controller would replace. */
  public DrainRequest forcing() {
    return new DrainRequest(nodes, pendingPods, true, upgrade, autoscaling);
  }

  /** Returns this request as an upgrade, which replaces the nodes a few at a time. */
  public DrainRequest replacing(Upgrade how) {
    return new DrainRequest(nodes, pendingPods, forces, how, autoscaling);
  }

  /** Returns this request with an autoscaler, which adds nodes for the pods that stay pending. */
  public DrainRequest withAutoscaling(Autoscaling autoscaler) {
    return new DrainRequest(nodes, pendingPods, forces, upgrade, autoscaler);
  }

  /** Returns which nodes are drained. */
  public LabelSelector nodes() {
    return nodes;
  }

  /** Returns the cluster's pending pods. */
  public List<Pod> pendingPods() {
    return pendingPods;
  }

  /** Returns whether pods without a controller are evicted. */
  public boolean forces() {
    return forces;
  }

  /** Returns how the nodes are replaced, if they are. */
  public Optional<Upgrade> upgrade() {
    return Optional.ofNullable(upgrade);
  }

  /** Returns the autoscaler, if there is one. */
  public Optional<Autoscaling> autoscaling() {
    return Optional.ofNullable(autoscaling);
  }
}
