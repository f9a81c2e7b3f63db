package dev.headroom.core;

import java.util.Objects;

/** When two pod specs are the same. A new field of {@link PodSpec} must be compared here. */
final class SpecEquality {
  private SpecEquality() {}

  static boolean equal(PodSpec a, PodSpec b) {
    return a.containers().equals(b.containers())
        && a.initContainers().equals(b.initContainers())
        && a.podRequests().equals(b.podRequests())
        && a.podLimits().equals(b.podLimits())
        && a.overhead().equals(b.overhead())
        && a.resizeInfeasible() == b.resizeInfeasible()
        && a.hostPorts().equals(b.hostPorts())
        && a.nodeSelector().equals(b.nodeSelector())
        && Objects.equals(a.nodeAffinity(), b.nodeAffinity())
        && a.preferredNodes().equals(b.preferredNodes())
        && a.tolerations().equals(b.tolerations())
        && a.podAffinity().equals(b.podAffinity())
        && a.podAntiAffinity().equals(b.podAntiAffinity())
        && a.preferredPods().equals(b.preferredPods())
        && a.spreadConstraints().equals(b.spreadConstraints())
        && a.volumes().equals(b.volumes())
        && a.localVolumes().equals(b.localVolumes())
        && a.priority() == b.priority()
        && a.priorityClassName().equals(b.priorityClassName())
        && a.schedulerName().equals(b.schedulerName())
        && a.hasDeadline() == b.hasDeadline()
        && a.preempts() == b.preempts()
        && a.traits.equals(b.traits)
        && a.unsimulated().equals(b.unsimulated());
  }

  /** Reads only the fields in which specs usually differ. */
  static int hash(PodSpec spec) {
    return Objects.hash(
        spec.requests(),
        spec.hostPorts(),
        spec.nodeSelector(),
        spec.nodeAffinity(),
        spec.preferredNodes(),
        spec.podAffinity(),
        spec.podAntiAffinity(),
        spec.preferredPods(),
        spec.spreadConstraints(),
        spec.tolerations(),
        spec.volumes(),
        spec.priority(),
        spec.traits);
  }
}
