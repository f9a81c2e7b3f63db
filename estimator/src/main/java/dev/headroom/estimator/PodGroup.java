package dev.headroom.estimator;

import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import java.util.Collections;
import java.util.List;

/** Pods that schedule alike, and so can be placed in bulk. Immutable. */
public final class PodGroup {
  private final List<Pod> pods;

  private PodGroup(List<Pod> pods) {
    this.pods = pods;
  }

  /** Returns a workload's pods, which are made on demand. O(1). */
  public static PodGroup of(Workload workload) {
    return new PodGroup(workload.pods());
  }

  /**
   * Returns a group of pods that the caller knows to be alike in all but their names and owners.
   * The list is neither checked nor copied, and must not change. O(1).
   */
  public static PodGroup ofAlike(List<Pod> pods) {
    return new PodGroup(Collections.unmodifiableList(pods));
  }

  /** Returns the pods. */
  public List<Pod> pods() {
    return pods;
  }

  @Override
  public String toString() {
    return pods.isEmpty() ? "no pods" : pods.size() + " like " + pods.get(0);
  }
}
