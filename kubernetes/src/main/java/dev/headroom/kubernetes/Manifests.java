package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.core.Workload;
import java.util.List;

/**
 * Workloads as a cluster would admit them.
 *
 * @param workloads in input order
 * @param cluster the cluster to ask about them: the given one, with the claims, classes and other
 *     objects that came beside the workloads, and with their reading's warnings after its own
 */
public record Manifests(List<Workload> workloads, Cluster cluster) {
  /** Copies the list. */
  public Manifests {
    workloads = List.copyOf(workloads);
  }
}
