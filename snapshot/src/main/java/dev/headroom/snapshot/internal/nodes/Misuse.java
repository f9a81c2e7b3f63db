package dev.headroom.snapshot.internal.nodes;

import dev.headroom.core.Pod;

/** The errors that both snapshots throw. */
public final class Misuse {
  private Misuse() {}

  public static IllegalArgumentException unknownNode(String name) {
    return new IllegalArgumentException("node " + name + " is not in the snapshot");
  }

  public static IllegalArgumentException duplicateNode(String name) {
    return new IllegalArgumentException(
        "node " + name + " is already in the snapshot; use updateNode to change it");
  }

  public static IllegalArgumentException unknownPod(String namespace, String name) {
    return new IllegalArgumentException(
        "pod " + namespace + "/" + name + " is not in the snapshot");
  }

  public static IllegalArgumentException duplicatePod(Pod pod, String nodeName) {
    return new IllegalArgumentException(
        "pod " + pod.id() + " is already on node " + nodeName + "; remove it first");
  }

  public static IllegalStateException noFork(String action) {
    return new IllegalStateException("cannot " + action + ": no fork is open");
  }
}
