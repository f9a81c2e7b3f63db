package dev.headroom.snapshot.internal.nodes;

/** How much of one resource each node has left; negative where it is overcommitted. */
public interface FreeAmounts {
  long on(NodeState node);
}
