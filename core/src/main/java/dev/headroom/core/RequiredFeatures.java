package dev.headroom.core;

import java.util.Set;

/** The names that a pod's node must have among its {@link Node#declaredFeatures}. */
public record RequiredFeatures(Set<String> names) implements PodTrait {
  /** Copies the set. */
  public RequiredFeatures {
    names = Set.copyOf(names);
  }
}
