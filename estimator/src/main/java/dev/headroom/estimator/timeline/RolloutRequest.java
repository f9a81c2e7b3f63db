package dev.headroom.estimator.timeline;

import dev.headroom.core.Controller;
import dev.headroom.core.Pod;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Manifests to apply together. Immutable.
 *
 * <pre>{@code
 * RolloutRequest.of(changes.controllers()).withPendingPods(cluster.pendingPods())
 * }</pre>
 */
public final class RolloutRequest {
  private final List<Controller> applied;
  private final List<Pod> pendingPods;
  private final boolean restarts;
  private final @Nullable Autoscaling autoscaling;
  private final boolean grows;

  private RolloutRequest(
      List<Controller> applied,
      List<Pod> pendingPods,
      boolean restarts,
      @Nullable Autoscaling autoscaling,
      boolean grows) {
    this.applied = List.copyOf(applied);
    this.pendingPods = List.copyOf(pendingPods);
    this.restarts = restarts;
    this.autoscaling = autoscaling;
    this.grows = grows;
  }

  /**
   * Applies some controllers. A Deployment, ReplicaSet, StatefulSet or DaemonSet replaces the
   * running one of its name; any other kind only adds its pods.
   *
   * @throws IllegalArgumentException if one has no template, two have one name, or they want more
   *     than {@value ScaleUpPlanner#MAX_REPLICAS} pods in all
   */
  public static RolloutRequest of(List<Controller> applied) {
    Set<String> names = new HashSet<>();
    for (Controller each : applied) {
      String name = each.id().kind() + " " + each.namespace() + "/" + each.id().name();
      if (each.template() == null || !names.add(name)) {
        throw new IllegalArgumentException(
            name + (each.template() == null ? " has no template" : " is given twice"));
      }
    }
    long total = applied.stream().mapToLong(Controller::replicas).sum();
    if (total > ScaleUpPlanner.MAX_REPLICAS) {
      throw new IllegalArgumentException(
          "the workloads have %s replicas, but the limit for one rollout is %s"
              .formatted(total, ScaleUpPlanner.MAX_REPLICAS));
    }
    return new RolloutRequest(applied, List.of(), false, null, false);
  }

  /** Returns this request with the cluster's pending pods, which a snapshot does not hold. */
  public RolloutRequest withPendingPods(List<Pod> pods) {
    return new RolloutRequest(applied, pods, restarts, autoscaling, grows);
  }

  /** Returns this request, but replacing even the pods whose template has not changed. */
  public RolloutRequest restarting() {
    return new RolloutRequest(applied, pendingPods, true, autoscaling, grows);
  }

  /**
   * Returns this request with an autoscaler.
   *
   * @param adds whether it adds nodes; if not, its nodes are only tried as the cure of a stall
   */
  public RolloutRequest withAutoscaling(Autoscaling autoscaler, boolean adds) {
    return new RolloutRequest(applied, pendingPods, restarts, autoscaler, adds);
  }

  /** Returns the controllers as their manifests have them. */
  public List<Controller> applied() {
    return applied;
  }

  /** Returns the cluster's pending pods. */
  public List<Pod> pendingPods() {
    return pendingPods;
  }

  /** Returns whether unchanged workloads are restarted. */
  public boolean restarts() {
    return restarts;
  }

  /** Returns the autoscaler, if there is one. */
  public Optional<Autoscaling> autoscaling() {
    return Optional.ofNullable(autoscaling);
  }

  /** Returns whether the autoscaler adds nodes. */
  public boolean grows() {
    return grows;
  }
}
