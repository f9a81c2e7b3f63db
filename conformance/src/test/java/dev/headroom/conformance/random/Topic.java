package dev.headroom.conformance.random;

/** The family of rules in which a random cluster has most of its variety. */
public enum Topic {
  RESOURCES,
  SELECTION,
  PORTS,
  AFFINITY,
  SPREAD,
  VOLUMES,
  /** Pending pods that hold room on a node, with some of every other topic. */
  NOMINATION,
  /** Some of every topic. */
  MIXED,
  /** Full nodes, priorities and budgets, with some of every other topic. */
  PREEMPTION,
  /** Soft rules, on clusters where most nodes are feasible. */
  SCORING
}
