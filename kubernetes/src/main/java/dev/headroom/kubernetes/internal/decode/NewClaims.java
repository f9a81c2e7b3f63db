package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.Optional;

/** The claims that applying a manifest would create. */
final class NewClaims {
  private NewClaims() {}

  /** Returns a manifest's claim as new, unless it shows that it has got further. */
  static VolumeClaim applied(VolumeClaim claim) {
    return claim.equals(VolumeClaim.pending(claim.namespace(), claim.name(), claim.spec()))
        ? VolumeClaim.planned(claim.namespace(), claim.name(), claim.spec())
        : claim;
  }

  /** Warns of each class that will place a new volume of the pod's with no regard for the pod. */
  static void warnOfGuesses(Pod pod, ClusterObjects objects, Value manifest) {
    for (PodVolume volume : pod.spec().volumes()) {
      newClaim(pod, volume, objects)
          .flatMap(claim -> objects.find(StorageClass.class, claim.storageClass()))
          .filter(storageClass -> !storageClass.waitsForFirstConsumer())
          .ifPresent(
              storageClass ->
                  manifest.warn(
                      "storage class "
                          + storageClass.name()
                          + " binds volumes before pods are scheduled; new volumes are assumed to be"
                          + " within reach of the nodes that their pods get"));
    }
  }

  private static Optional<ClaimSpec> newClaim(Pod pod, PodVolume volume, ClusterObjects objects) {
    if (volume instanceof PodVolume.Claim named) {
      return objects
          .find(VolumeClaim.class, pod.namespace(), named.claimName())
          .filter(claim -> claim.state() == VolumeClaim.State.NEW)
          .map(VolumeClaim::spec);
    }
    return volume instanceof PodVolume.OwnClaim own
        ? Optional.of(own.template())
        : Optional.empty();
  }
}
