package dev.headroom.predicates.internal.contract;

/**
 * What a constraint reads, which tells the engine how long its refusal of a node stands while pods
 * and nodes are added. The less it reads, the less is asked again.
 */
public enum Reads {
  /** The node without its pods. A refusal stands. */
  NODE,
  /** What the node's pods take up, such as CPU or a port. A refusal stands. */
  ROOM,
  /** The node's pods. A refusal stands while only copies of the pod are added. */
  PODS,
  /** Other nodes and their pods too. A refusal stands until {@link Constraint#epoch} changes. */
  DOMAIN,
  /** Anything, the pod's name too. PreFilter runs again for each pod and after each change. */
  ANYTHING
}
