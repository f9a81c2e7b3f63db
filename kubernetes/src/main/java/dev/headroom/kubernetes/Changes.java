package dev.headroom.kubernetes;

import dev.headroom.core.Controller;
import java.util.List;

/**
 * Manifests as changes to what a cluster runs.
 *
 * @param controllers one for each workload, in input order. One whose manifest gives no {@code
 *     replicas} has the running workload's
 * @param manifests the same workloads, and the cluster with the objects that came beside them
 */
public record Changes(List<Controller> controllers, Manifests manifests) {
  /** Copies the list. */
  public Changes {
    controllers = List.copyOf(controllers);
  }
}
