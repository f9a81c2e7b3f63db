package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * A webhook that adds a container to the pods that are marked for it. The container's size is in
 * the webhook's own settings, which the input does not have.
 *
 * @param mesh whether it is a service mesh's, which leaves pods on the host's network alone
 */
public record SidecarInjector(
    String project, String container, boolean mesh, BiPredicate<Pod, ClusterObjects> selects) {
  private static final List<SidecarInjector> KNOWN =
      List.of(
          new SidecarInjector("Istio", "istio-proxy", true, SidecarInjector::istioSelects),
          new SidecarInjector("Linkerd", "linkerd-proxy", true, SidecarInjector::linkerdSelects),
          new SidecarInjector(
              "Vault",
              "vault-agent",
              false,
              (pod, objects) ->
                  isYes(pod.annotations().getOrDefault("vault.hashicorp.com/agent-inject", ""))));

  /** Returns a warning for each container that a pod will be given, and that its spec lacks. */
  public static Stream<String> warnings(Pod pod, Value spec, ClusterObjects objects) {
    return KNOWN.stream()
        .filter(each -> each.selects.test(pod, objects) && !each.isIn(spec))
        .filter(each -> !each.mesh || !spec.get("hostNetwork").bool())
        .map(
            each ->
                (each.project + " will inject a sidecar, whose requests are not counted;")
                    + (" give the template a container " + each.container + " with them"));
  }

  private boolean isIn(Value spec) {
    return Stream.of("containers", "initContainers")
        .flatMap(list -> spec.get(list).list().stream())
        .anyMatch(each -> each.get("name").text().equals(container));
  }

  private static boolean istioSelects(Pod pod, ClusterObjects objects) {
    String inject = "sidecar.istio.io/inject";
    String revision = "istio.io/rev";
    Labels own = pod.labels();
    Labels namespace = objects.namespaceLabels(pod.namespace());
    String switched = namespace.get("istio-injection");
    return isYes(own.getOrDefault(inject, pod.annotations().getOrDefault(inject, "true")))
        && (switched != null
            ? switched.equals("enabled")
            : namespace.containsKey(revision)
                || own.containsKey(revision)
                || own.containsKey(inject));
  }

  private static boolean linkerdSelects(Pod pod, ClusterObjects objects) {
    String inject = "linkerd.io/inject";
    String ofNamespace =
        objects
            .find(NamespacePolicy.class, pod.namespace())
            .map(policy -> policy.annotations().get(inject))
            .orElse("");
    return Set.of("enabled", "ingress")
        .contains(pod.annotations().getOrDefault(inject, ofNamespace));
  }

  private static boolean isYes(String word) {
    return Set.of("true", "t", "1", "y", "yes", "on").contains(word.toLowerCase(Locale.ROOT));
  }
}
