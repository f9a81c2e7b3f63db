package dev.headroom.estimator.timeline;

/**
 * How an outcome fared when Kubernetes' ties were broken in different ways: between equal nodes,
 * between equal pods, and between pods that start and pods that stop.
 *
 * @param played how many orders were simulated
 * @param passed in how many the change went through
 * @param agreeing how many ended like the one that is reported, which is a failing one if any is
 */
public record Orders(int played, int passed, int agreeing) {
  /** Returns whether some order ended otherwise. */
  public boolean hangsOnTie() {
    return agreeing < played;
  }
}
