package dev.headroom.predicates;

import java.util.List;

/**
 * Why a node does not take a pod.
 *
 * @param plugin the first plugin that refused
 * @param reasons its reasons; the built-in plugins use kube-scheduler's words
 */
public record Refusal(String plugin, List<String> reasons) {
  /** Copies the list. */
  public Refusal {
    reasons = List.copyOf(reasons);
  }
}
