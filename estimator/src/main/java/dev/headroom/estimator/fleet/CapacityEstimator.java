package dev.headroom.estimator.fleet;

import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * Says how much one cluster can take. Implement it to add a limit of your own, such as one driven
 * by latency or traffic.
 *
 * <p>Methods are called from several threads at once. They may block for up to {@code timeLeft},
 * should stop when interrupted, and throw to report a failure. {@code assumed} lists workloads that
 * were sent to the cluster but may not show in its state yet.
 */
@FunctionalInterface
public interface CapacityEstimator {
  /** The answer of an estimator that cannot tell. */
  int UNAUTHENTIC = -1;

  /** Returns how many more copies of a pod fit, or {@link #UNAUTHENTIC}. */
  int maxReplicas(Pod pod, List<Workload> assumed, Duration timeLeft);

  /** Returns how many more whole sets of the components fit, or {@link #UNAUTHENTIC}. */
  default int maxSets(List<Workload> components, List<Workload> assumed, Duration timeLeft) {
    return UNAUTHENTIC;
  }

  /**
   * Returns how many of a workload's pods the scheduler has refused for longer than a threshold, or
   * {@link #UNAUTHENTIC}.
   *
   * @throws NoSuchElementException if the cluster has no such workload
   */
  default int unschedulableReplicas(
      String namespace, Owner workload, Duration threshold, Duration timeLeft) {
    return UNAUTHENTIC;
  }
}
