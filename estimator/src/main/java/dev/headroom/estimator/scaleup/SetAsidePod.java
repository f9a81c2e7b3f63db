package dev.headroom.estimator.scaleup;

import dev.headroom.core.Pod;

/** A pending pod for which no node is sought. */
public record SetAsidePod(Pod pod, Reason reason) {
  /** Why a pod is set aside. */
  public enum Reason {
    /** Its priority is below the cutoff. */
    EXPENDABLE,
    /** It waits for pods to be preempted on its nominated node, where its room is held. */
    AWAITING_PREEMPTION,
    /** A scheduling gate keeps it from the scheduler. */
    GATED
  }
}
