package dev.headroom.estimator.quota;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Container;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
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
      case "BestEffort" -> isBestEffort(pod);
      case "NotBestEffort" -> !isBestEffort(pod);
      case "PriorityClass" -> accepts(scope, pod.priorityClassName());
      case "CrossNamespacePodAffinity" -> looksAcrossNamespaces(pod);
      default -> false;
    };
  }

  private static boolean accepts(Requirement scope, String className) {
    return scope.accepts(className.isEmpty() ? null : className);
  }

  /** The runtime's overhead does not bear on a pod's class, so the pod's totals will not do. */
  private static boolean isBestEffort(PodSpec pod) {
    return Stream.concat(
            Stream.of(pod.podRequests(), pod.podLimits()),
            containers(pod).flatMap(each -> Stream.of(each.requests(), each.limits())))
        .allMatch(each -> each.get(Resources.CPU) == 0 && each.get(Resources.MEMORY) == 0);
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
