package dev.headroom.estimator.quota;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Container;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Weighted;
import java.util.stream.Stream;

/** Which pods and claims a quota counts. All its scopes must hold. */
final class QuotaScopes {
  private QuotaScopes() {}

  static boolean covers(ResourceQuota quota, PodSpec pod) {
    return quota.scopes().stream().allMatch(scope -> holds(scope, pod));
  }

  static boolean covers(ResourceQuota quota, ClaimSpec claim) {
    return quota.scopes().stream()
        .allMatch(
            scope ->
                scope.key().equals("VolumeAttributesClass")
                    && accepts(scope, claim.attributesClass()));
  }

  private static boolean holds(Requirement scope, PodSpec pod) {
    return switch (scope.key()) {
      case "Terminating" -> pod.hasDeadline();
      case "NotTerminating" -> !pod.hasDeadline();
      case "BestEffort" -> pod.isBestEffort();
      case "NotBestEffort" -> !pod.isBestEffort();
      case "PriorityClass" -> accepts(scope, pod.priorityClassName());
      case "CrossNamespacePodAffinity" -> looksAcrossNamespaces(pod);
      default -> false;
    };
  }

  private static boolean accepts(Requirement scope, String className) {
    return scope.accepts(className.isEmpty() ? null : className);
  }

  static Stream<Container> containers(PodSpec pod) {
    return Stream.concat(pod.containers().stream(), pod.initContainers().stream());
  }

  private static boolean looksAcrossNamespaces(PodSpec pod) {
    return Stream.of(
            pod.podAffinity().stream(),
            pod.podAntiAffinity().stream(),
            pod.preferredPods().stream().map(Weighted::term))
        .flatMap(terms -> terms)
        .anyMatch(
            term ->
                !term.namespaces().isEmpty()
                    || !term.namespaceSelector().equals(LabelSelector.NOTHING));
  }
}
