package dev.headroom.snapshot.internal.index;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the claims behind a pod's volumes. */
public final class PodClaims {
  private PodClaims() {}

  /**
   * Returns a volume's claim, or null if it is a disk or names a claim that is missing. A pod's own
   * claim that does not exist yet is made from its template, as its controller would.
   */
  public static @Nullable VolumeClaim of(Pod pod, PodVolume volume, ClusterObjects objects) {
    if (volume instanceof PodVolume.Claim shared) {
      return objects.find(VolumeClaim.class, pod.namespace(), shared.claimName()).orElse(null);
    }
    if (volume instanceof PodVolume.OwnClaim own) {
      String name = own.claimName(pod.name());
      Optional<VolumeClaim> present = objects.find(VolumeClaim.class, pod.namespace(), name);
      if (own.renewed() && present.isPresent()) {
        // The old claim shows the class that the template left to the default. The new one needs
        // another name, or it would be given the volume that is reserved for the old.
        return VolumeClaim.planned(pod.namespace(), name + "-renewed", present.get().spec());
      }
      return present.orElseGet(() -> VolumeClaim.planned(pod.namespace(), name, own.template()));
    }
    return null;
  }

  /**
   * Returns whether the cluster already has a claim of the pod's own, which sets the pod apart from
   * its siblings.
   */
  public static boolean hasOwnClaimIn(Pod pod, ClusterObjects objects) {
    for (PodVolume volume : pod.spec().volumes()) {
      if (volume instanceof PodVolume.OwnClaim own
          && objects
              .find(VolumeClaim.class, pod.namespace(), own.claimName(pod.name()))
              .isPresent()) {
        return true;
      }
    }
    return false;
  }

  public static @Nullable StorageClass classOf(VolumeClaim claim, ClusterObjects objects) {
    return objects.find(StorageClass.class, claim.spec().storageClass()).orElse(null);
  }

  /**
   * Returns whether the claim gets its volume where its pod goes. That is the scheduler's rule for
   * a class that waits, and the best guess for a new claim of a class that does not.
   */
  public static boolean waitsForPod(VolumeClaim claim, ClusterObjects objects) {
    StorageClass storageClass = classOf(claim, objects);
    return claim.volumeName().isEmpty()
        && storageClass != null
        && (storageClass.waitsForFirstConsumer() || claim.state() == VolumeClaim.State.NEW);
  }
}
