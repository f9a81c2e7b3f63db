package dev.headroom.snapshot;

/** An open fork of a snapshot, for use in try-with-resources on the snapshot's thread. */
public final class Fork implements AutoCloseable {
  private final ClusterSnapshot snapshot;
  private final int depth;
  private boolean open = true;

  Fork(ClusterSnapshot snapshot) {
    snapshot.fork();
    this.snapshot = snapshot;
    this.depth = snapshot.forkDepth();
  }

  /**
   * Keeps the changes.
   *
   * @throws IllegalStateException if this fork is closed, or is not the latest open one
   */
  public void commit() {
    if (!open || snapshot.forkDepth() != depth) {
      throw new IllegalStateException(
          open && snapshot.forkDepth() > depth
              ? "cannot commit a fork while one inside it is open; close that first"
              : "cannot commit a fork that is already closed");
    }
    snapshot.commit();
    open = false;
  }

  /** Reverts this fork and any left open inside it, unless it was committed. O(changes). */
  @Override
  public void close() {
    while (open && snapshot.forkDepth() >= depth) {
      snapshot.revert();
    }
    open = false;
  }
}
