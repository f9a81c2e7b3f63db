package dev.headroom.kubernetes.internal.decode.policy;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.Toleration;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.SelectorParser;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a namespace's annotations give its new pods. Mirrors the admission plugins PodNodeSelector
 * and PodTolerationRestriction, and OpenShift's project selector.
 *
 * @param terminating whether the namespace is being deleted, and so takes no new pod
 */
public record NamespacePolicy(String name, Labels annotations, boolean terminating)
    implements ClusterObject {
  private static final List<String> SELECTORS =
      List.of("scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector");
  private static final String TOLERATIONS = "scheduler.alpha.kubernetes.io/defaultTolerations";

  /** Returns the labels that its pods select. A faulty annotation is told to {@code warn}. */
  List<Labels> nodeSelectors(Consumer<String> warn) {
    List<Labels> pairs = new ArrayList<>();
    for (String key : SELECTORS) {
      try {
        for (Requirement each :
            new SelectorParser(annotations.getOrDefault(key, "")).parse().requirements()) {
          if (each.operator() != Requirement.Operator.IN || each.values().size() != 1) {
            throw new InvalidInputException("it takes only pairs such as pool=web");
          }
          pairs.add(Labels.of(each.key(), each.values().get(0)));
        }
      } catch (InvalidInputException fault) {
        warn.accept(refusal(key + ": " + fault.getMessage()));
      }
    }
    return pairs;
  }

  /** Likewise for the tolerations. */
  List<Toleration> tolerations(Consumer<String> warn) {
    String json = annotations.getOrDefault(TOLERATIONS, "");
    try {
      return json.isEmpty() ? List.of() : Values.json(TOLERATIONS, json).list(Taints::toleration);
    } catch (InvalidInputException fault) {
      warn.accept(refusal(requireNonNull(fault.getMessage())));
      return List.of();
    }
  }

  private String refusal(String fault) {
    return "the API server would refuse this pod for an annotation of namespace "
        + name
        + ": "
        + fault;
  }

  /**
   * Returns whether the namespace's pods cast doubt on the annotations, which take effect only
   * where those plugins are switched on: it has some, and none has been given all that they say.
   */
  public boolean isBeliedBy(List<Pod> pods) {
    List<Labels> selectors = nodeSelectors(fault -> {});
    List<Toleration> tolerations = tolerations(fault -> {});
    return !pods.isEmpty()
        && pods.stream()
            .map(Pod::spec)
            .noneMatch(
                spec ->
                    selectors.stream().allMatch(spec.nodeSelector()::containsAll)
                        && spec.tolerations().containsAll(tolerations));
  }
}
