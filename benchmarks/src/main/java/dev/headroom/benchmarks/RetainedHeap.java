package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The heap that a snapshot of {@code large} keeps alive, model and indexes included. */
final class RetainedHeap {
  private RetainedHeap() {}

  /**
   * Call it before anything else has run, since garbage that turns up meanwhile lowers the figure.
   */
  static List<String> describe(int... scales) {
    // Loads the classes, whose own data is no part of a snapshot.
    snapshotInUse(Workloads.running(10));
    return Arrays.stream(scales).mapToObj(RetainedHeap::measure).toList();
  }

  private static String measure(int scale) {
    long before = usedHeap();
    ClusterSnapshot snapshot = snapshotInUse(Workloads.large(scale));
    double megabytes = (double) (usedHeap() - before) / 1e6;
    return String.format(
        Locale.ROOT, "The snapshot of %d nodes retains %.1f MB", snapshot.nodeCount(), megabytes);
  }

  private static ClusterSnapshot snapshotInUse(Cluster cluster) {
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    for (String rule : List.of("one-per-host", "spread")) {
      new ReplicaEstimator(PredicateChecker.standard())
          .count(snapshot, Workloads.probe("probe", rule, 0));
    }
    return snapshot;
  }

  private static long usedHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
