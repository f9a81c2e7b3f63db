package dev.headroom.core;

import java.util.List;

/**
 * Pods that a pod wants to be near to, or away from.
 *
 * @param selector the pods' labels, with {@code matchLabelKeys} and {@code mismatchLabelKeys}
 *     already merged in, as the API server stores them
 * @param topologyKey the node label whose value defines "near"
 * @param namespaces namespaces to look in, by name
 * @param namespaceSelector more namespaces, by label; if this is {@link LabelSelector#NOTHING} and
 *     no namespace is named, the term looks in its own pod's namespace
 */
public record PodAffinityTerm(
    LabelSelector selector,
    String topologyKey,
    List<String> namespaces,
    LabelSelector namespaceSelector) {
  /** Copies the list. */
  public PodAffinityTerm {
    namespaces = List.copyOf(namespaces);
  }

  /** Returns a term that looks in its own pod's namespace. */
  public static PodAffinityTerm of(LabelSelector selector, String topologyKey) {
    return new PodAffinityTerm(selector, topologyKey, List.of(), LabelSelector.NOTHING);
  }
}
