package dev.headroom.predicates;

import dev.headroom.snapshot.NodeInfo;

/** Judges nodes for one pod. It is used by one thread, and holds whatever PreFilter worked out. */
@FunctionalInterface
public interface NodeFilter {
  /** Says whether a node takes the pod. */
  Verdict filter(NodeInfo node);
}
