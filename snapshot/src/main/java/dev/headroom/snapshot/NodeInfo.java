package dev.headroom.snapshot;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import java.util.List;

/** A node with its pods, at one moment. Immutable and thread-safe; not for others to implement. */
public interface NodeInfo {
  /** Returns the node. O(1). */
  Node node();

  /** Returns the node's name. O(1). */
  String name();

  /** Returns the pods, in the order in which they were added. O(pods on the node). */
  List<Pod> pods();

  /** Returns the number of pods. O(1). */
  int podCount();

  /** Returns what the pods hold in all. O(pods on the node) on the first call, then O(1). */
  Resources requested();
}
