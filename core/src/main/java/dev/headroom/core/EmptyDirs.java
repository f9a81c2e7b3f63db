package dev.headroom.core;

import java.util.List;

/**
 * The names of a pod's {@code emptyDir} volumes, on disk or in memory, whose contents go with it.
 */
public record EmptyDirs(List<String> names) implements PodTrait {
  /** Copies the list. */
  public EmptyDirs {
    names = List.copyOf(names);
  }
}
