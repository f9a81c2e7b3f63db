package dev.headroom.core;

import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolume.
 *
 * @param offer its class, access modes and size, in a claim's terms; the selector is unused
 * @param nodeAffinity the nodes that can reach it, or null for all
 * @param driver the CSI driver whose attachment limit it counts against, or empty
 * @param handle what identifies it to that driver
 * @param inTree whether it is of a type that predates CSI, which that driver has taken over
 * @param claim the {@code namespace/name} of the claim that it is reserved for, or empty
 * @param available whether an unbound claim could take it: it is not being deleted, and is either
 *     in the phase {@code Available} or reserved for a claim that still exists
 */
public record PersistentVolume(
    String name,
    Labels labels,
    ClaimSpec offer,
    @Nullable NodeSelector nodeAffinity,
    String driver,
    String handle,
    boolean inTree,
    String claim,
    boolean available)
    implements ClusterObject {
  /** Returns an available volume that counts against no attachment limit. */
  public static PersistentVolume of(
      String name, ClaimSpec offer, @Nullable NodeSelector nodeAffinity) {
    return new PersistentVolume(name, Labels.NONE, offer, nodeAffinity, "", "", false, "", true);
  }
}
