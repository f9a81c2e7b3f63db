package dev.headroom.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A StorageClass.
 *
 * @param provisioner the CSI driver that makes its volumes; for a migrated in-tree provisioner, the
 *     driver that replaces it
 * @param waitsForFirstConsumer whether its claims are bound only once a pod is scheduled
 * @param allowedTopologies the nodes for which it can make volumes, or null for all
 * @param capacities the room that its driver reports, or null if the driver does not track room
 */
public record StorageClass(
    String name,
    String provisioner,
    boolean waitsForFirstConsumer,
    @Nullable NodeSelector allowedTopologies,
    @Nullable List<Capacity> capacities)
    implements ClusterObject {
  /** The provisioner of a class that has static volumes only. */
  public static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";

  /**
   * A CSIStorageCapacity.
   *
   * @param bytes the largest volume that can be made for the nodes
   * @param totalBytes the room for all volumes together, which only scores read
   */
  public record Capacity(LabelSelector nodes, long bytes, long totalBytes) {
    /** Makes one whose room may all go to one volume. */
    public Capacity(LabelSelector nodes, long bytes) {
      this(nodes, bytes, bytes);
    }
  }

  /** Copies the list. */
  public StorageClass {
    capacities = capacities == null ? null : List.copyOf(capacities);
  }

  /** Returns a wait-for-first-consumer class with no limit on place or room. */
  public static StorageClass of(String name, String provisioner) {
    return new StorageClass(name, provisioner, true, null, null);
  }
}
