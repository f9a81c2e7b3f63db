package dev.headroom.estimator.scaleup;

/** How pods are laid out on the new nodes, which decides how many are needed. Immutable. */
public abstract class PackingMode {
  private static final PackingMode FIRST_FIT =
      new PackingMode() {
        @Override
        Draft repack(Draft firstFit) {
          return firstFit;
        }
      };

  PackingMode() {}

  /** Returns the autoscalers' way: large pods first, each on the first node that takes it. */
  public static PackingMode firstFit() {
    return FIRST_FIT;
  }

  /**
   * Returns the search for the fewest nodes, or for the lowest cost if the groups have prices. It
   * is never worse than first-fit, but its plan holds only if pods are placed as planned.
   *
   * @param solver such as {@code new ColumnGeneration()}, from {@code headroom-solver}
   */
  public static PackingMode tight(PackingSolver solver) {
    return new TightPacking(solver);
  }

  /**
   * Returns the scheduler's way: all new nodes are there from the start, and each pod in the queue
   * goes to its best-scoring node. The count works, and one node fewer in any group does not. It
   * costs O(pods × nodes) for each of O(groups × log nodes) trials.
   */
  public static PackingMode scheduler() {
    return new PackingMode() {
      @Override
      Draft repack(Draft firstFit) {
        return SchedulerPacking.repack(firstFit);
      }
    };
  }

  /** Returns the draft to report. It must be settled, and leave the simulation as it was. */
  abstract Draft repack(Draft firstFit);
}
