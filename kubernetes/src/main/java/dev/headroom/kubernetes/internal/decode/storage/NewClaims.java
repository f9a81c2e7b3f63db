package dev.headroom.kubernetes.internal.decode.storage;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;
import java.util.Optional;

/** The claims that applying a manifest would create. */
public final class NewClaims {
  private NewClaims() {}

  /** Returns a manifest's claim as new, unless it shows that it has got further. */
  public static VolumeClaim applied(VolumeClaim claim) {
    return claim.equals(VolumeClaim.pending(claim.namespace(), claim.name(), claim.spec()))
        ? VolumeClaim.planned(claim.namespace(), claim.name(), claim.spec())
        : claim;
  }

  /** Returns what the claims of a pod ask for, of those that the cluster has yet to take. */
  public static List<ClaimSpec> of(Pod pod, ClusterObjects objects) {
    return pod.spec().volumes().stream()
        .flatMap(volume -> newClaim(pod, volume, objects).stream())
        .toList();
  }

  /** Warns if a claim's class is unknown, or will place its volume with no regard for the pod. */
  public static void check(ClaimSpec claim, ClusterObjects objects, Value manifest) {
    String name = claim.storageClass();
    Optional<StorageClass> found = objects.find(StorageClass.class, name);
    if (found.isPresent() && !found.get().waitsForFirstConsumer()) {
      manifest.warn(
          "storage class "
              + name
              + " binds volumes before pods are scheduled; new volumes are assumed to be"
              + " within reach of the nodes that their pods get");
    } else if (found.isEmpty() && !hasStaticVolume(name, objects)) {
      manifest.unsimulated(
          (name.isEmpty()
                  ? "a claim names no StorageClass, and the input has no default one"
                  : "StorageClass " + name + " is not in the input")
              + ", so no volume can be made for it");
    }
  }

  /** Volumes that were made by hand may name a class that is no object. */
  private static boolean hasStaticVolume(String storageClass, ClusterObjects objects) {
    return objects.list(PersistentVolume.class).stream()
        .anyMatch(
            volume -> volume.offer().storageClass().equals(storageClass) && volume.available());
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
