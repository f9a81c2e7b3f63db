package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.NodeInfo;

/**
 * A filter that can count, so that the engine may place many copies of a pod in one step.
 *
 * <p>It promises that its answers do not depend on the pod's name or owner's name, nor on other
 * nodes, and that adding a copy of the pod to a node never turns a refusal into a fit.
 */
public interface CountingPlugin extends FilterPlugin {
  /**
   * Returns how many copies of a pod, added one after another, a node would take. It is called only
   * for nodes that take at least one. {@link Integer#MAX_VALUE} means no limit.
   */
  int copiesThatFit(Pod pod, NodeInfo node);
}
