package dev.headroom.snapshot.internal.nodes;

/** How much of one resource is free in each slot. Empty slots hold 0. */
public final class Column implements FreeAmounts {
  private final String resource;
  long[] free;

  Column(String resource, long[] free) {
    this.resource = resource;
    this.free = free;
  }

  public String resource() {
    return resource;
  }

  /** Returns the amounts by slot, for reading until the next node is added. */
  public long[] bySlot() {
    return free;
  }

  @Override
  public long on(NodeState node) {
    return free[node.slot()];
  }
}
