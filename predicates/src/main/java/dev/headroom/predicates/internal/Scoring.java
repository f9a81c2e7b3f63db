package dev.headroom.predicates.internal;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterView;
import org.jspecify.annotations.Nullable;

/** A score plugin, as the engine runs it. */
public interface Scoring {
  /** A plugin's place in a profile. */
  record Entry(String name, long weight, Scoring plugin) {}

  /** Prepares to score nodes for a pod, or returns null to skip it. */
  @Nullable Scorer preScore(Pod pod, ClusterView cluster);
}
