package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import java.util.List;

/**
 * One thing that keeps a pod off a node, with the ways around it.
 *
 * @param yields whether the leaving of some pods might lift it
 * @param blockers those pods, where it is known which they are; they may be on other nodes
 * @param remedies the changes that would lift it, best first
 */
record Hindrance(Advice.Lack lack, boolean yields, List<Pod> blockers, List<Draft> remedies) {

  /** Returns one that stays whichever pods leave. */
  static Hindrance fixed(Advice.Cause cause, String description, List<Draft> remedies) {
    return new Hindrance(new Advice.Lack(cause, description), false, List.of(), remedies);
  }

  static Hindrance byPods(
      Advice.Cause cause, String description, List<Pod> blockers, List<Draft> remedies) {
    return new Hindrance(new Advice.Lack(cause, description), true, blockers, remedies);
  }
}
